import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { apiCallOf } from '../../src/rules/api-call.ts';
import { loadRules } from '../../src/rules/load.ts';
import { pipelinesOf } from '../../src/text/shell-line.ts';
import { folderWith } from '../support/cli.js';

const rules = await loadRules();
const URL = 'https://api.acme.test/v1/orders';

/** The method and the URL of a line's API call. */
function describeCall(line, ruleSet = rules) {
  const call = apiCallOf(ruleSet, line);
  return call && `${call.method} ${call.target ? call.target.origin + call.target.path : 'no URL'}`;
}

describe('a command line is an API call', () => {
  it.each([
    `curl -s ${URL}`,
    `cd x && curl -sSfLi "${URL}" 2>&1`,
    `/usr/bin/curl -H 'Authorization: Bearer '$KEY -u me:https://x --url ${URL} 2>/dev/null`,
    `curl -sH"Accept: */*" \\\n  ${URL} # the orders`,
    `export KEY=$(cat key); sleep 1; curl -s ${URL}; echo`,
    `BASE=https://api.acme.test; curl -s "\${BASE}/v1/orders"`,
    `cd x || exit 1; (sudo -u app env A=b timeout -s KILL 5 curl --unlisted 5 ${URL})`,
    `time cat key | curl -H @- ${URL}`,
    `curl -s ${URL} -o - >&1`,
    `set -a; source .env; set +a; [[ -n $KEY ]] && [ -d x ] && curl -s ${URL}; printf '\\n'`,
    `pushd x >/dev/null && npm start >log 2>&1 & curl -c jar ${URL}/login >/dev/null; curl -b jar ${URL}`,
    'curl -s "https://$USER:$KEY@api.acme.test/v1/orders"',
    `docker compose exec -T -u app web curl -s ${URL}`,
    `kubectl -n shop exec web -c app -- wget -qO- ${URL}`,
    `wget -qO- ${URL}`,
    `wget -O - --header 'A: b' ${URL}`,
    `http -b GET ${URL} Accept:application/json`,
  ])('%s', (line) => expect(describeCall(line)).toBe(`GET ${URL}`));

  it.each([
    ['curl api.acme.test/v1/orders?page=2', 'GET http://api.acme.test/v1/orders?page=2'],
    [`xh ${URL} page==2`, `GET ${URL}?page=2`],
    [`curl -XDELETE ${URL}/1`, `DELETE ${URL}/1`],
    ['gh api --paginate /repos/acme/widgets/pulls', 'GET https://api.github.com/repos/acme/widgets/pulls'],
    ['gh api graphql -f query="{ viewer { login } }"', 'POST https://api.github.com/graphql'],
    ['glab api projects/1/issues', 'GET https://gitlab.com/api/v4/projects/1/issues'],
    ['curl "$API/orders?fields=id"', 'GET http://unknown.invalid/orders?fields=id'],
    ['gh api repos/$REPO/pulls', 'GET https://unknown.invalid/repos/unknown.invalid/pulls'],
    ['kubectl -n shop get pods -o json', 'GET no URL'],
    ['kubectl get pods -o=json', 'GET no URL'],
    ['aws --region eu-west-1 ec2 describe-instances', 'GET no URL'],
    ['az vm list', 'GET no URL'],
    ['gcloud compute instances list --format json', 'GET no URL'],
    ['docker image inspect acme', 'GET no URL'],
    ["docker inspect --format '{{json .}}' acme", 'GET no URL'],
    ['aws-vault exec prod -- aws ec2 describe-instances', 'GET no URL'],
    [`curl "${URL}?since=$(date +%F)"`, `GET ${URL}?since=unknown.invalid`],
    [`curl --url-query page=2 ${URL}`, `GET ${URL}?page=2`],
    [`curl --url-query +fields=a,b%20c ${URL}`, `GET ${URL}?fields=a,b%20c`],
    [`curl -G -d page=2 --data-urlencode 'fields=a b' ${URL}`, `GET ${URL}?page=2&fields=a+b`],
    [`curl --url-query page=1 --json '{"a":1}' ${URL}`, `POST ${URL}?page=1`],
    ['gh api -X GET search/issues -f sort=comments', 'GET https://api.github.com/search/issues?sort=comments'],
    [`curl -d '{"text":"'"$TEXT"'"}' ${URL}`, `POST ${URL}`],
    ['gh api graphql -F query=@q.graphql', 'POST https://api.github.com/graphql'],
  ])('%s', (line, call) => expect(describeCall(line)).toBe(call));

  it.each([
    [`curl --json '{"fields":["a"]}' ${URL}`, 'POST', '{"fields":["a"]}'],
    [`curl --url-query page=1 --json '{"fields":["a"]}' ${URL}`, 'POST', '{"fields":["a"]}'],
    [`curl -X GET -d page=2 ${URL}`, 'GET', 'page=2'],
    [`http ${URL} fields=a`, 'POST', 'fields=a'],
  ])('with its body: %s', (line, method, body) => expect(apiCallOf(rules, line)).toMatchObject({ method, body }));

  it("by a user's own entry, which replaces ours of the same id", async () => {
    const commands = `[{ id: acme, run: acme api, url: "https://api.acme.test/v1/" }, { id: curl, run: [] }]`;
    const own = await loadRules({
      extra: [folderWith({ 'mine.yaml': `version: 1\nname: mine\ncommands: ${commands}` })],
    });
    expect(['acme api orders', `curl ${URL}`].map((line) => describeCall(line, own))).toEqual([
      `GET ${URL}`,
      undefined,
    ]);
  });
});

it.each([
  `curl -s ${URL} | jq . x.json`,
  `curl -s ${URL} | jq . < x.json`,
  `curl -s ${URL} | jq -r .content | base64 -d`,
  `curl -s ${URL} | python3 -c 'print(open("x.json").read())'`,
  `curl -s ${URL} | python3 -m json.tool x.json`,
  `curl -s ${URL} | grep -r title`,
  `cat x.json | jq .`,
  `{ curl ${URL}; cat x.json; } | jq .`,
  `for n in 1 2; do curl ${URL}/$n; cat $n.json; done`,
  `curl ${URL}; kubectl logs web`,
  'kubectl get pods -o yaml | head -50',
  'echo Pods:; kubectl get pods -o yaml',
  'kubectl get pods | head',
  'aws apigateway get-export --rest-api-id a1 /dev/stdout',
  'aws appconfigdata get-latest-configuration --configuration-token t /dev/stdout',
  `curl -s ${URL} > x.json && cat x.json`,
  `curl -so x.json ${URL}`,
  `cat x.json || curl ${URL}`,
  `curl -f ${URL} || echo '{"failed":true}'`,
  `curl ${URL} &`,
  `curl ${URL} ${URL}/2`,
  `echo "$(curl ${URL})"`,
  `echo curl ${URL} | sh`,
  `curl() { cat x.json; }; curl ${URL}`,
  `curl ${URL} "$API/users"`,
  `curl -X DELETE ${URL}/1; echo "$(cat x.json)"`,
  `cat x.json >&2; curl ${URL}`,
  `cat x.json >/dev/stdout; curl ${URL}`,
  `cat x.json > >(cat); curl ${URL}`,
  `source report.sh; curl ${URL}`,
  `curl -s ${URL} > x.json`,
  `curl -o /dev/null -w '%{json}' ${URL}`,
  'docker exec web cat x.json',
  'kubectl get --raw /api/v1/namespaces/shop/pods/web/log',
  `curl "${URL}`,
  'curl file:///srv/x.json',
  'curl https://',
  `wget ${URL}`,
  'cat x.json',
  'gh pr list --json title --template {{.}}',
  'kubectl get pods -o jsonpath={.items}',
  'kubectl exec pod -- tool -o json',
  'kubectl create configmap a --dry-run=client -o json',
  'aws s3 cp s3://acme/x.json -',
  'docker inspect -f "{{json .Config}}" acme',
  '',
])('a command line is not an API call: %s', (line) => expect(describeCall(line)).toBeUndefined());

describe('a command line prints', () => {
  it.each(['jq', 'jq .', "jq -S --indent 4 '.'", 'python -m json.tool', 'python3 -mjson.tool | cat'])(
    'the whole answer through %s',
    (stage) => {
      const line = `curl -s ${URL} 2>&1 | ${stage}`;
      expect([describeCall(line), apiCallOf(rules, line).picked]).toEqual([`GET ${URL}`, false]);
    },
  );

  it.each([
    `curl -s ${URL} | jq '.[] | {id}' | head -n 20`,
    `curl -s ${URL} | jq -s .`,
    `curl -s ${URL} |& grep title`,
    `curl -s -d @search.json ${URL} | jq .items`,
    `curl ${URL}; echo ---; curl ${URL}/2`,
    `for n in 1 2; do echo "== $n"; curl ${URL}/$n; done`,
    `for ((n = 1; n < 3; n++)); do curl ${URL}; done | jq .`,
    `cat ids | while read id; do curl ${URL}/$id; done`,
    `cat ids | xargs -I{} curl ${URL}/{}`,
    'gh api user -q .',
    'gh pr list --json title 2>/dev/null',
    'aws ec2 describe-instances --query Reservations',
    'aws dynamodb scan --table-name t --projection-expression id,icon',
    'az storage entity query -t users --select id icon',
    'az graph query -q "Resources | project id"',
    'gcloud compute instances list --format="json(name,zone)"',
  ])('what was picked out: %s', (line) =>
    expect(apiCallOf(rules, line)).toMatchObject({ picked: true, prints: undefined }),
  );

  it.each([
    ['kubectl -n shop get pods -o yaml', 'yaml'],
    ['aws ec2 describe-instances --output yaml', 'yaml'],
    ['az vm list -o yaml', 'yaml'],
    ['gcloud run services describe web', 'yaml'],
    ['gcloud run services describe web --format json', undefined],
    ['kubectl -n shop logs web --tail 500 2>&1 | grep -v healthz | tail -100', 'log'],
    ['gh run view 7 --log-failed', 'log'],
    ['docker logs inspect', 'log'],
    ['docker compose logs -t web', 'log'],
    ['aws logs tail web --format json', 'log'],
  ])('%s as %s', (line, prints) => expect(apiCallOf(rules, line)).toMatchObject({ prints }));
});

it.each([
  `curl -d @search.json ${URL}`,
  `curl "${URL}?fields=id,$MORE"`,
  `curl "${URL}?sort=$KEY"`,
  `curl "${URL}?page=2&$QUERY"`,
  `curl -d "$BODY" ${URL}`,
  `curl -d '{"fields":['"$FIELDS"']}' ${URL}`,
  `curl -d '{"query":"'"$(cat q.graphql)"'"}' ${URL}`,
  `curl -G --data-urlencode query@q.graphql ${URL}`,
  'gh api search/issues -F fields=@fields.txt',
  `http ${URL} < search.json`,
  `cat search.json | http POST ${URL}`,
  "az rest --url /users --uri-parameters '$select=id'",
])('a call that may ask for fields which cannot be seen is left alone: %s', (line) => {
  expect(describeCall(line)).toBeUndefined();
});

describe('any line at all', () => {
  const piece = fc.constantFrom(
    ...`curl gh api env ${URL} -H -d -X -- - = A=$A$A $A " ' \` $( ) ( { } | && ; < > << \\ # [[ é`.split(' '),
    ' ',
    '\n',
  );
  const line = fc.array(piece, { maxLength: 30 }).chain((pieces) => fc.constantFrom(pieces.join(''), pieces.join(' ')));

  it('is read without an error, and is no API call once jq follows it', () => {
    const property = fc.property(line, (text) => {
      pipelinesOf(text);
      apiCallOf(rules, text);
      expect(apiCallOf(rules, `{ ${text}\n} | jq .\njq . x.json`)).toBeUndefined();
    });
    fc.assert(property, { seed: 20_261_226, numRuns: 500 });
  });

  it('is read only some substitutions deep, since each costs a pass over the line', () => {
    const [commands] = pipelinesOf(`${'echo $('.repeat(200)}cat x${')'.repeat(200)}`);
    expect(commands).toHaveLength(7);
  });

  it.each([
    ['nests deeply', `${'( '.repeat(20_000)}cat x${' )'.repeat(20_000)}`],
    ['doubles a variable over and over', `A=xx; ${'A=$A$A; '.repeat(200)} cat $A`],
    ['has many wrappers', `${'env '.repeat(1500)}cat x`],
  ])('that %s is left alone', (_, text) => {
    expect(apiCallOf(rules, text)).toBeUndefined();
    expect(() => pipelinesOf(text)).not.toThrow();
  });
});
