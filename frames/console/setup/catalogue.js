// The providers that the form offers.

/**
 * @typedef {object} Provider
 * @property {string} name The upstream's name.
 * @property {string} title
 * @property {string} baseUrl
 * @property {"anthropic" | "gemini"} [dialect] Unset is OpenAI's.
 * @property {boolean} [isOwn] Whether the user runs it, so that its address may differ and it may need no key.
 */

/** @type {Provider[]} */
export const PROVIDERS = [
  { name: "openrouter", title: "OpenRouter", baseUrl: "https://openrouter.ai/api/v1" },
  { name: "anthropic", title: "Anthropic (Claude)", baseUrl: "https://api.anthropic.com/v1", dialect: "anthropic" },
  {
    name: "gemini",
    title: "Google (Gemini)",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta",
    dialect: "gemini",
  },
  { name: "openai", title: "OpenAI", baseUrl: "https://api.openai.com/v1" },
  { name: "deepseek", title: "DeepSeek", baseUrl: "https://api.deepseek.com/v1" },
  { name: "mistral", title: "Mistral", baseUrl: "https://api.mistral.ai/v1" },
  { name: "ollama", title: "Ollama", baseUrl: "http://127.0.0.1:11434/v1", isOwn: true },
  { name: "lm-studio", title: "LM Studio", baseUrl: "http://127.0.0.1:1234/v1", isOwn: true },
  { name: "llama-cpp", title: "llama.cpp", baseUrl: "http://127.0.0.1:8080/v1", isOwn: true },
  { name: "koboldcpp", title: "KoboldCpp", baseUrl: "http://127.0.0.1:5001/v1", isOwn: true },
  { name: "custom", title: "Another, compatible with OpenAI", baseUrl: "", isOwn: true },
];
