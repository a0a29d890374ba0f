// Invented lists in the form that GitHub's REST API gives them: its field names and link templates, in its order.
import { report, sentence, word } from './support/prose.js';
import { randomFrom } from './support/random.js';

export const HOST = 'api.github.com';
export const SIZES = { '6KB': 6_000, '150KB': 150_000, '15MB': 15_000_000 };
export const PATHS = {
  issues: '/repos/acme/widgets/issues',
  pulls: '/repos/acme/widgets/pulls',
  repositories: '/orgs/acme/repos',
};

const API = `https://${HOST}`;
const REPOSITORY = `${API}/repos/acme/widgets`;
const WEB = 'https://github.com/acme/widgets';

/** `name=suffix` becomes `name_url: base/suffix`. A name alone is its own suffix, and may end in a template. */
function linksOf(list) {
  const pairs = list.split(/\s+/).map((entry) => [`${/^\w+/.exec(entry)[0]}_url`, entry.split('=').at(-1)]);
  return (base) => Object.fromEntries(pairs.map(([key, suffix]) => [key, `${base}/${suffix}`]));
}

const userLinks = linksOf(`followers following{/other_user} gists{/gist_id} starred{/owner}{/repo} subscriptions
  organizations=orgs repos events{/privacy} received_events`);
const repositoryLinks = linksOf(`forks keys{/key_id} collaborators{/collaborator} teams hooks
  issue_events=issues/events{/number} events assignees{/user} branches{/branch} tags blobs=git/blobs{/sha}
  git_tags=git/tags{/sha} git_refs=git/refs{/sha} trees=git/trees{/sha} statuses=statuses/{sha} languages stargazers
  contributors subscribers subscription commits{/sha} git_commits=git/commits{/sha} comments{/number}
  issue_comment=issues/comments{/number} contents=contents/{+path} compare=compare/{base}...{head} merges
  archive={archive_format}{/ref} downloads issues{/number} pulls{/number} milestones{/number}
  notifications{?since,all,participating} labels{/name} releases{/id} deployments`);
const issueLinks = linksOf('labels{/name} comments events');

const identity = (random, prefix) => ({
  id: random.between(1e6, 2e9),
  node_id: `${prefix}_kwDO${Buffer.from(random.hex(18), 'hex').toString('base64url')}`,
});
const time = (random) => new Date(random.between(1.6e9, 1.75e9) * 1000).toISOString().replace('.000', '');
const someone = (random) => `${word(random)}-${word(random)}${random.between(1, 99)}`.toLowerCase();

function user(random, login = someone(random)) {
  const { id, node_id } = identity(random, 'U');
  return {
    login,
    id,
    node_id,
    avatar_url: `https://avatars.githubusercontent.com/u/${id}?v=4`,
    gravatar_id: '',
    url: `${API}/users/${login}`,
    html_url: `https://github.com/${login}`,
    ...userLinks(`${API}/users/${login}`),
    type: 'User',
    user_view_type: 'public',
    site_admin: false,
  };
}

function label(random) {
  const name = word(random);
  return {
    ...identity(random, 'LA'),
    url: `${REPOSITORY}/labels/${name}`,
    name,
    color: random.hex(6),
    default: random.chance(0.3),
    description: random.chance(0.7) ? sentence(random) : null,
  };
}

function repository(random, owner = 'acme', name = `${word(random)}-${word(random)}`) {
  const full = `${owner}/${name}`;
  const [stars, forks, issues] = [40_000, 3000, 500].map((most) => random.between(0, most));
  return {
    ...identity(random, 'R'),
    name,
    full_name: full,
    private: false,
    owner: user(random, owner),
    html_url: `https://github.com/${full}`,
    description: sentence(random),
    fork: owner !== 'acme',
    url: `${API}/repos/${full}`,
    ...repositoryLinks(`${API}/repos/${full}`),
    created_at: time(random),
    updated_at: time(random),
    pushed_at: time(random),
    git_url: `git://github.com/${full}.git`,
    ssh_url: `git@github.com:${full}.git`,
    clone_url: `https://github.com/${full}.git`,
    svn_url: `https://github.com/${full}`,
    homepage: random.pick([null, '', 'https://acme.test']),
    size: random.between(10, 900_000),
    stargazers_count: stars,
    watchers_count: stars,
    language: random.pick(['TypeScript', 'Python', 'Go', 'Rust', null]),
    has_issues: true,
    has_projects: true,
    has_downloads: true,
    has_wiki: random.chance(0.5),
    has_pages: false,
    has_discussions: random.chance(0.5),
    forks_count: forks,
    mirror_url: null,
    archived: false,
    disabled: false,
    open_issues_count: issues,
    license: {
      key: 'mit',
      name: 'MIT License',
      spdx_id: 'MIT',
      url: `${API}/licenses/mit`,
      node_id: 'MDc6TGljZW5zZTEz',
    },
    allow_forking: true,
    is_template: false,
    web_commit_signoff_required: false,
    topics: random.several(0, 6, () => word(random)),
    visibility: 'public',
    forks,
    open_issues: issues,
    watchers: stars,
    default_branch: 'main',
  };
}

/** What issues and pull requests share. */
function topic(random, number) {
  const assignee = random.chance(0.2) ? user(random) : null;
  return {
    number,
    title: sentence(random),
    user: user(random),
    labels: random.several(0, 3, () => label(random)),
    state: 'open',
    locked: false,
    assignee,
    assignees: assignee ? [assignee] : [],
    milestone: null,
    created_at: time(random),
    updated_at: time(random),
    closed_at: null,
    author_association: random.pick(['NONE', 'CONTRIBUTOR', 'MEMBER']),
    active_lock_reason: null,
    body: report(random),
  };
}

function issue(random) {
  const number = random.between(1, 60_000);
  const url = `${REPOSITORY}/issues/${number}`;
  const votes = random.between(0, 12);
  const unused = ['-1', 'laugh', 'hooray', 'confused', 'heart', 'rocket', 'eyes'].map((name) => [name, 0]);
  return {
    url,
    repository_url: REPOSITORY,
    ...issueLinks(url),
    html_url: `${WEB}/issues/${number}`,
    ...identity(random, 'I'),
    ...topic(random, number),
    comments: random.between(0, 30),
    type: null,
    sub_issues_summary: { total: 0, completed: 0, percent_completed: 0 },
    closed_by: null,
    reactions: { url: `${url}/reactions`, total_count: votes, '+1': votes, ...Object.fromEntries(unused) },
    timeline_url: `${url}/timeline`,
    performed_via_github_app: null,
    state_reason: null,
  };
}

function pull(random) {
  const number = random.between(1, 60_000);
  const url = `${REPOSITORY}/pulls/${number}`;
  const tip = (owner, ref) => ({
    label: `${owner}:${ref}`,
    ref,
    sha: random.hex(40),
    user: user(random, owner),
    repo: repository(random, owner, 'widgets'),
  });
  const head = tip(someone(random), `fix-${word(random)}`);
  const links = {
    html: `${WEB}/pull/${number}`,
    issue: `${REPOSITORY}/issues/${number}`,
    commits: `${url}/commits`,
    review_comments: `${url}/comments`,
    review_comment: `${REPOSITORY}/pulls/comments{/number}`,
    comments: `${REPOSITORY}/issues/${number}/comments`,
    statuses: `${REPOSITORY}/statuses/${head.sha}`,
  };
  return {
    url,
    ...identity(random, 'PR'),
    diff_url: `${links.html}.diff`,
    patch_url: `${links.html}.patch`,
    ...topic(random, number),
    merged_at: null,
    merge_commit_sha: random.hex(40),
    requested_reviewers: random.several(0, 2, () => user(random)),
    requested_teams: [],
    draft: random.chance(0.2),
    ...Object.fromEntries(Object.entries(links).map(([name, href]) => [`${name}_url`, href])),
    head,
    base: tip('acme', 'main'),
    _links: Object.fromEntries(Object.entries({ self: url, ...links }).map(([name, href]) => [name, { href }])),
    auto_merge: null,
  };
}

const MAKERS = { issues: issue, pulls: pull, repositories: repository };

/**
 * A list whose JSON is as near to `bytes` as whole items allow, and the same at every call. It has at least one item,
 * and a pull request alone is some 17 KB.
 */
export function listOf(kind, bytes) {
  const random = randomFrom(bytes);
  const items = [];
  for (let size = 1, misses = 0; misses < 50; ) {
    const item = MAKERS[kind](random);
    const length = Buffer.byteLength(JSON.stringify(item)) + 1;
    // The first item leaves room for a second, or else fills the list by itself.
    const awkward = items.length === 0 && length > bytes * 0.52 && length < bytes * 0.85;
    if (awkward || (items.length > 0 && size + length > bytes * 1.05)) misses++;
    else {
      items.push(item);
      size += length;
      if (size >= bytes) break;
    }
  }
  return items.length > 0 ? items : [MAKERS[kind](random)];
}
