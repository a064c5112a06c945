import type { Provider } from '@nestjs/common';
import { billingHandlers } from './billing.handlers.js';
import { Copilot } from './copilot.js';
import { PayerRows } from './payer.rows.js';
import { pickHandlers } from './pick.handlers.js';
import { termsHandlers } from './terms.handlers.js';

export const payerProviders: Provider[] = [Copilot, PayerRows, ...termsHandlers, ...billingHandlers, ...pickHandlers];
