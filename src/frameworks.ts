// The entry point `prunewire/frameworks`. Everything exported here is a promise to users; docs/library.md describes it.
export { pruneAiSdkTools } from './agents/frameworks/ai-sdk.ts';
export { pruneLangChainTools } from './agents/frameworks/langchain.ts';
export { pruneOpenAIAgentsTools } from './agents/frameworks/openai-agents.ts';
