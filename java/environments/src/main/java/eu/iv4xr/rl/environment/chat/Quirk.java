package eu.iv4xr.rl.environment.chat;

/** What a model needs of a request. Only its replies tell: a deployment can have any name. */
enum Quirk {
  /** It rejects {@code max_tokens}. Ollama ignores the newer name, so that is not sent first. */
  MAX_COMPLETION_TOKENS,

  /** It rejects a temperature. */
  NO_TEMPERATURE,

  /** It reasons before it replies, and those tokens count towards the limit. */
  REASONING
}
