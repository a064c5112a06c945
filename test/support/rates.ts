import { RATES, type Rate, type Rates } from '#platform';

/** Stops the clock of these rates and spends a sender's allowance. Gives the way to let the minute pass. */
export function useUp(rates: Rates, rate: Rate, sender: string, leaving = 0) {
  const running = rates.now;
  // A minute ahead, so that nothing which the sender did before counts.
  const stopped = running() + 60_000;
  rates.now = () => stopped;
  for (let count = leaving; count < RATES[rate][0]; count++) rates.excess(rate, sender);
  return () => void (rates.now = () => running() + 121_000);
}
