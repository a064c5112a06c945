import { z } from 'zod';
import { AccessEvent, GrantEvent } from './access.js';
import { ConversationEvent } from './agents.js';
import { ApprovalEvent } from './approval.js';
import { ArtifactsEvent } from './artifact.js';
import { StallEvent } from './attention.js';
import { BackgroundEvent } from './background.js';
import { BotEvent, RosterEvent } from './bot.js';
import { ComputerEvent } from './computer.js';
import { CliRunEvent, ConnectionEvent } from './connection.js';
import { ConfigEvent } from './config.js';
import { CatalogEvent } from './connector.js';
import { CredentialEvent } from './connector-access.js';
import { CallsEvent } from './connector-call.js';
import { UploadEvent } from './files.js';
import { HandoffEvent } from './handoff.js';
import { PersonEvent } from './identity.js';
import { IssueEvent } from './issue.js';
import { NotebookEvent } from './note.js';
import { NudgeEvent } from './nudge.js';
import { BillingEvent, ModelEvent, PayerEvent } from './payer.js';
import { PlanEvent } from './plan-events.js';
import { PlanPolicyEvent } from './plan-policy.js';
import { ProjectEvent, QueueEvent } from './project.js';
import { ReceiptEvent } from './pull-receipt.js';
import { RegistryEvent } from './registry.js';
import { ReviewsEvent } from './review.js';
import { TimetableEvent } from './routine.js';
import { ShelfEvent } from './saved-plan.js';
import { ScreenEvent } from './screen.js';
import { SharedContextEvent } from './shared-context.js';
import { InboxEvent, LobbyEvent, PostEvent } from './slack.js';
import { SlotsEvent } from './slots.js';
import { SubscriptionEvent } from './subscription.js';
import { TaskEvent } from './task.js';
import { LaneEvent } from './turn.js';
import { CapsEvent, UsageEvent } from './usage.js';
import { NewsEvent, StopEvent } from './work.js';
import { WorkspaceEvent } from './workspace.js';
import { WritingEvent } from './writing.js';

/** Every event the log can hold. */
export const AnyEvent = z.discriminatedUnion('type', [
  AccessEvent,
  ApprovalEvent,
  ArtifactsEvent,
  BackgroundEvent,
  BillingEvent,
  BotEvent,
  CallsEvent,
  CapsEvent,
  CatalogEvent,
  CliRunEvent,
  ComputerEvent,
  ConnectionEvent,
  ConfigEvent,
  ConversationEvent,
  CredentialEvent,
  GrantEvent,
  HandoffEvent,
  IssueEvent,
  InboxEvent,
  LaneEvent,
  LobbyEvent,
  ModelEvent,
  NotebookEvent,
  NewsEvent,
  NudgeEvent,
  PayerEvent,
  PersonEvent,
  PlanEvent,
  PlanPolicyEvent,
  PostEvent,
  ProjectEvent,
  QueueEvent,
  ReceiptEvent,
  RegistryEvent,
  ReviewsEvent,
  RosterEvent,
  ScreenEvent,
  SharedContextEvent,
  ShelfEvent,
  SlotsEvent,
  StallEvent,
  StopEvent,
  SubscriptionEvent,
  TaskEvent,
  TimetableEvent,
  UploadEvent,
  UsageEvent,
  WorkspaceEvent,
  WritingEvent,
]);
export type AnyEvent = z.infer<typeof AnyEvent>;
export type EventType = AnyEvent['type'];
