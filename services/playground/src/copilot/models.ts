export interface Model {
  id: string;
  name: string;
  efforts?: string[];
  /** By the organisation's policy. */
  disabled?: boolean;
}

/** Auto always chooses the first. Whatever its name, each plays the script. */
export const MODELS: [Model, ...Model[]] = [
  { id: 'claude-haiku-4.5', name: 'Claude Haiku 4.5' },
  { id: 'claude-sonnet-4.6', name: 'Claude Sonnet 4.6', efforts: ['low', 'medium', 'high'] },
  { id: 'gpt-5.4', name: 'GPT-5.4', efforts: ['low', 'medium', 'high', 'xhigh'] },
  { id: 'claude-opus-4.6', name: 'Claude Opus 4.6', efforts: ['low', 'medium', 'high'], disabled: true },
];

export const onWire = ({ id, name, efforts, disabled }: Model): object => ({
  id,
  name,
  object: 'model',
  version: id,
  model_picker_enabled: true,
  policy: { state: disabled ? 'disabled' : 'enabled', terms: '' },
  supported_endpoints: ['/chat/completions'],
  capabilities: {
    type: 'chat',
    family: id,
    tokenizer: 'o200k_base',
    limits: { max_context_window_tokens: 200_000, max_prompt_tokens: 128_000, max_output_tokens: 16_000 },
    supports: { streaming: true, tool_calls: true, vision: true, reasoning_effort: efforts },
  },
});
