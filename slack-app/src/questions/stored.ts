import { AskedQuestions, GivenAnswers, type ApprovalView, type AskedQuestion } from '#contracts';
import type { Context } from '#eventing';

/** None once their bot is deleted. */
export async function questionsOf({ action }: ApprovalView, { texts }: Context): Promise<AskedQuestion[]> {
  const json = action.kind === 'question' && (await texts.find(action.questions));
  return json ? AskedQuestions.parse(JSON.parse(json)) : [];
}

export async function answersOf(
  { status, reply }: ApprovalView,
  { texts }: Context,
): Promise<GivenAnswers | undefined> {
  const json = status === 'answered' && reply && (await texts.find(reply));
  return json ? GivenAnswers.parse(JSON.parse(json)) : undefined;
}
