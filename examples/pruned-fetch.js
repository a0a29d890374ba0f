// An SDK whose responses are pruned in process, with no proxy.
//   node examples/pruned-fetch.js OWNER REPO
import { Octokit } from '@octokit/core';
import { wrapFetch } from 'prunewire';

const [owner, repo] = process.argv.slice(2);
const fetch = wrapFetch(globalThis.fetch, { level: 'lean' });
const octokit = new Octokit({ auth: process.env.GITHUB_TOKEN, request: { fetch } });

const { data, headers } = await octokit.request('GET /repos/{owner}/{repo}', { owner, repo });
console.log(JSON.stringify(data));

// The same `fetch` answers for the URL in the marker, without calling the API again.
const original = await fetch(headers['prunewire-original']);
console.log(`${headers['prunewire-status']}; the original has ${Object.keys(await original.json()).length} fields`);
