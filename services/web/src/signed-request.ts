import express, { type Request, type RequestHandler } from 'express';
import type { Refusal } from '#contracts';

// A request must fit in one NATS message.
const MAX_BYTES = 1024 * 1024;

const REFUSAL_STATUS: Record<string, number> = { 'bad-signature': 401, 'socket-mode': 404, 'too-long': 413 };

/** A signature covers the bytes as sent, so they are not parsed here. */
export const rawBody: RequestHandler = express.raw({ type: () => true, limit: MAX_BYTES, inflate: false });

export const bodyAsSent = ({ body }: Request): string => (Buffer.isBuffer(body) ? body.toString() : '');

export const statusOf = ({ code }: Refusal): number => REFUSAL_STATUS[code] ?? 400;
