/** Words after "search" that make a sentence of it, as in "search the web for…" or "search for flights". */
const SENTENCE = 'the|for|a|an|my|our|your|this|that|these|those|all|in|on|at|through|around|across|and|it|is|was|does';
const ELSEWHERE = 'web|online|internet|google|bing';

/**
 * What follows `search` when it is the command: up to eight words on one line. A sentence or an address is a request
 * to the bot. In quotes, any words are searched for.
 */
export const SEARCH_WORDS = new RegExp(
  String.raw`^(?=.{1,500}$)(?:["“][^"“”]+["”]$|(?!(?:${SENTENCE}|${ELSEWHERE})\s)(?!.*(?:\sfor\s|\sonline$|\sthe (?:web|internet)\b|https?://))\S+(?: +\S+){0,7}$)`,
  'i',
);
