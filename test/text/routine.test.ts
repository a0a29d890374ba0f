import { describe, expect, it } from 'vitest';
import { fitText } from '../../src/text/fit.ts';
import { formatOf } from '../../src/text/format.ts';
import { isViewer } from '../../src/text/logs/commands.ts';
import { reduceTerminal } from '../../src/text/logs/terminal.ts';

const repeat = (count, line) => Array.from({ length: count }, (_, n) => line(n));
const reduce = (lines, command = './job', exitCode = 0) =>
  reduceTerminal({ command, output: lines.join('\n'), exitCode });
/** A name with no digit in it, which is different for each number. */
const name = (n) =>
  [...(n * 7919 + 1000).toString(26)].map((digit) => String.fromCharCode(97 + Number.parseInt(digit, 26))).join('');
/** One to nine such names. */
const phrase = (n) => repeat(1 + (n % 9), (k) => name(n + k * 3001)).join(' ');

describe('the line that differs from its neighbours', () => {
  it.each([
    [(n) => `Tuote ${n} tallennettu`, 'Tuote 77 hylätty'],
    [(n) => `[varasto] rivi ${name(n)} luettu tiedostosta`, '[varasto] rivi kello puuttuu tiedostosta'],
    [(n) => `商品A-${n}を取り込みました`, '商品A-77を取り込めません'],
    [(n) => `用户${n}登录成功`, '用户77登录超时'],
    [(n) => `Запись ${n} сохранена`, 'Запись 77 отклонена'],
    [(n) => `تم حفظ السجل ${n}`, 'تعذر حفظ السجل 77'],
    [(n) => `นำเข้ารายการ${n}สำเร็จ`, 'นำเข้ารายการ77ไม่สำเร็จ'],
    [(n) => `  ✓ lataa ${name(n)}`, 'Tietokanta ei vastaa'],
    [(n) => `[OK] lote ${n}`, '[KO] lote 77'],
    [(n) => `[+] host-${n} synced`, '[!] host-77 synced'],
    [(n) => `ts=${n} job=${name(n)} state=done`, 'ts=77 job=mail state=stuck'],
    [
      (n) => `10.0.0.${n % 250} "${n % 5 ? 'GET' : 'POST'} /${name(n)}" ${n % 9 ? 200 : 304} ${n}`,
      '10.0.0.7 "GET /pay" 503 0',
    ],
    [(n) => `batch ${n} took ${20 + (n % 70)}ms`, 'batch 77 took 31000ms'],
    [(n) => `batch ${n} took ${20 + (n % 870)}ms`, 'batch 77 took 45s'],
    [(n) => `disk ${name(n)} is ${10 + (n % 71)}% full`, 'disk main is 97% full'],
    [(n) => `backup ${n} wrote ${4000 + ((n * 37) % 3000)} rows`, 'backup 77 wrote 0 rows'],
    [(n) => `job ${n} ended, restarts=${n % 4}`, 'job 77 ended, restarts=6'],
    [(n) => `GET /${name(n)} ${[200, 400][n % 2] + (n % 9)} ${n}ms`, 'GET /pay 302 7ms'],
    [(n) => `sarja ${name(n)}: ${2 + (n % 300)}/${2 + (n % 300)} valmis`, 'sarja kassa: 17/19 valmis'],
    [(n) => `tilaus/${n}/valmis`, 'tilaus/77/lukittu'],
    [(n) => `GET /${name(n)} 200 ${phrase(n)}`, 'GET /pay 503 ilman nimeä'],
    [(n) => `Tarkistus ${phrase(n)}: hyvä (${n % 90} ms)`, 'Tarkistus kassan kautta pankkiin: rikki (12 ms)'],
    [(n) => `${phrase(n)} ... valmis`, 'kassa ja pankki ... lukittu'],
    [(n) => `✅ ${phrase(n)}`, '⛔ kassa ja pankki'],
    [(n) => `prüfe ${phrase(n)} ... ja`, 'prüfe den Zugang zur Kasse ... nein'],
  ])('survives, while the log shrinks by 90%%: %#', async (routine, odd) => {
    const lines = repeat(2000, routine).with(900, odd);
    const reduced = await reduce(lines);
    expect(reduced).toContain(odd);
    expect(reduced.length).toBeLessThan(lines.join('\n').length / 10);
    expect(fitText(lines.join('\n'), { tokens: 150 }, 'failures')).toContain(odd);
  });

  it('survives each time that it comes, and with what is indented under it', async () => {
    const report = (n) => [`Virhe rivillä ${n}`, ...repeat(6, (k) => `    kutsuja ${n + k}`)].join('\n');
    const reduced = await reduce(
      repeat(2000, (n) => (n % 400 === 7 ? report(n) : `Tuote ${n} tallennettu`)),
      './job',
      1,
    );
    for (const n of [7, 407, 807, 1207, 1607]) expect(reduced).toContain(report(n));
  });

  it.each([
    ['a count', (n) => `erä ${n}: 0 hylätty`, (n) => `erä ${n}: ${n} hylätty`],
    ['a status', (n) => `GET /orders/${n} 200 in ${n % 90}ms`, (n) => `GET /orders/${n} 503 in 7ms`],
    ['a time', (n) => `batch ${n} took ${20 + (n % 870)}ms`, (n) => `batch ${n} took ${30_000 + n}ms`],
  ])('survives in each of 30 lines where %s differs', async (_, usual, odd) => {
    const lines = repeat(2100, (n) => (n % 70 === 9 ? odd : usual)(n));
    const reduced = await reduce(lines);
    expect(reduced.split('\n')).toEqual(expect.arrayContaining(lines.filter((_, n) => n % 70 === 9)));
    expect(reduced.length).toBeLessThan(lines.join('\n').length / 10);
  });

  it('survives where a long opening makes different messages look alike', async () => {
    const messages = repeat(30, (n) => `the kernel of this host says ${name(n)} ${name(n + 99)}`);
    const reduced = await reduce(repeat(2000, (n) => `Tuote ${n} tallennettu`).toSpliced(900, 0, ...messages));
    expect(reduced).toContain(messages.join('\n'));
  });

  it('does not take a word that every line has for a failure', async () => {
    const lines = repeat(2000, (n) => `probe ${n} done, error rate within bounds`);
    expect((await reduce(lines)).split('\n').length).toBeLessThan(60);
  });
});

describe('a table of states', () => {
  it.each([
    [
      'kubectl get pods',
      'NAME  READY  STATUS  RESTARTS',
      (n) => `web-${n}  1/1  Running  0`,
      (n) => `web-${n}  0/1  Running  0`,
    ],
    [
      'kubectl get pods',
      'NAME  READY  STATUS  RESTARTS',
      (n) => `web-${n}  1/1  Running  ${n % 2}`,
      (n) => `web-${n}  1/1  Running  41 (2m ago)`,
    ],
    [
      'kubectl get nodes',
      'NAME  STATUS  AGE',
      (n) => `${name(n)}  Ready  ${n}d`,
      (n) => `${name(n)}  Ready,SchedulingDisabled  3d`,
    ],
    [
      'docker ps',
      'ID  STATUS  NAMES',
      (n) => `a${n}  Up ${n % 9} days (healthy)  ${name(n)}`,
      (n) => `a${n}  Up 2 days (unhealthy)  ${name(n)}`,
    ],
    [
      'kubectl get deployments',
      'NAME  READY  AGE',
      (n) => `${name(n)}  ${1 + (n % 40)}/${1 + (n % 40)}  3d`,
      (n) => `${name(n)}  ${n % 40}/${1 + (n % 40)}  3d`,
    ],
    ['psql', 'id | name | live', (n) => `${n} | ${name(n)} | t`, (n) => `${n} | ${name(n)} | f`],
    [
      './lager',
      '| Name | Zustand | Ort |',
      (n) => `| ${name(n)} | bereit | Halle ${n % 7} |`,
      (n) => `| ${name(n)} | gesperrt | Halle 1 |`,
    ],
  ])('keeps the heading and every row that differs: %#', async (command, heading, usual, odd) => {
    const isOdd = (n) => n % 15 === 4;
    const lines = [heading, ...repeat(600, (n) => (isOdd(n) ? odd : usual)(n))];
    const reduced = await reduce(lines, command);
    expect(reduced.split('\n')).toEqual(expect.arrayContaining(lines.filter((_, at) => at === 0 || isOdd(at - 1))));
    expect(reduced.length).toBeLessThan(lines.join('\n').length / 2);
  });
});

describe('a prefix on every line', () => {
  const report = [
    '  1) basket',
    '       adds the deposit:',
    '',
    '      + expected - actual',
    '',
    ...repeat(30, (n) => `      -  "slot${n}": ${n}`),
    '      at Context.<anonymous> (basket.js:3:9)',
  ];
  const lines = repeat(900, (n) => `    ✔ refuses an error in ${name(n)}`).toSpliced(400, 0, ...report);
  const two = (n) => String(n % 60).padStart(2, '0');

  it.each([
    (n) => `2031-03-04T10:15:${two(n)}.${n}Z `,
    (n) => `[10:15:${two(n)}] `,
    (n) => `[2031-03-04 10:15:${two(n)},123] [unit] `,
    (n) => `Mar  4 10:15:${two(n)} build-1 npm[812]: `,
    (n) => `test\tRun npm test\t2031-03-04T10:15:${two(n)}.1Z `,
    (n) => `#12 ${n}.25 `,
    (n) => `web-1  | 2031-03-04T10:15:${two(n)}Z `,
    (n) => `2031-03-04T10:15:${two(n)}Z stdout F `,
    (n) => `10:15:${two(n)} web.1  | `,
    (n) => `2031-03-04T10:15:${two(n)}.5Z 01O `,
    () => '@acme/till:test: ',
    () => 'packages/till test: ',
    () => '[pod/till-7d9/app] ',
    () => '0|till  | ',
    () => 'till-7d9 app ',
    () => '    default: ',
    () => 'till » ',
    (n) => `42  : [${n}.5s] | `,
    (n) => `10:15:${two(n)}.120 STDOUT [prod/db] tofu: `,
  ])('does not change what is kept: %#', async (prefix) => {
    const prefixed = lines.map((line, n) => prefix(n) + line);
    const gaps = (text) => text.split('\n').map((line) => (line.startsWith('[… ') ? line : ''));
    const bare = await reduce(lines);
    expect(bare).toContain(report.join('\n'));
    expect(gaps(await reduce(prefixed))).toEqual(gaps(bare));
    expect(formatOf(prefixed.join('\n'))).toBe('terminal');
  });
});

describe('data', () => {
  it.each([
    'sudo -u postgres cat /etc/a.conf',
    'sudo -E env A=1 /usr/bin/tail -n 500 a',
    'ssh -p 22 -tt deploy@host.test "sudo cat a"',
    "docker exec -it -u root web sh -c 'cat a'",
    'docker compose -f a.yml exec -T web env',
    'docker run --rm --entrypoint cat acme/web /etc/a',
    'kubectl -n shop exec web-1 -c app -- printenv',
    'timeout 5 nice -n 3 git -C a log --stat -p',
    'env | sort',
    'export -p',
    'env | grep SHOP',
    'sudo nginx -T',
    'kubectl get deploy -A -oyaml',
    'helm template shop ./chart',
    'grep -v "^#" a.conf',
    './in-sandbox --quiet cat /etc/hosts',
    'nomad alloc exec 1a2b printenv',
    'ansible web -a "head -n 900 app.conf"',
    'kubectl debug node/a --image=busybox -- env',
    'find . -name "*.conf" -exec cat {} +',
    'tar -xOf a.tar hosts',
    'gzip -dc hosts.gz',
    'aws s3 cp s3://acme/hosts -',
    'svn log --diff',
    'heroku config',
    'conda env export',
    'for f in a b; do sed -n 1,9p "$f"; done',
    'ssh host.test "cd /etc && sort hosts"',
    'ssh host.test <<EOF\nsort hosts\nEOF',
    'gcloud compute ssh web --command="sort hosts"',
    'docker run --entrypoint=sort acme/web hosts',
    String.raw`C:\tools\jq.exe . a`,
    'sort "never closed',
    'foreach ($f in ls) { Get-Content $f }',
    `sort ${'"$(a '.repeat(200)}`,
  ])('is what `%s` prints', (command) => {
    expect(isViewer(command)).toBe(true);
  });

  it.each([
    'env A=1 make',
    'env -i ./build',
    'set -e; make',
    'export A=1 && make',
    'sudo apt-get install -y less jq',
    'ssh host.test make diff',
    'docker exec cat npm test',
    'docker logs --tail 500 web',
    'kubectl get pods -o json',
    'git log --oneline',
    'make # and then; sort it',
    'docker logs --tail 500 shop.web',
    'tar -xvf a.tar',
    'gzip -tv a.gz',
    'gh run view 7 --log-failed',
    'make 2>&1 | grep -v Entering | cat',
  ])('is not what `%s` prints', (command) => {
    expect(isViewer(command)).toBe(false);
  });

  it.each(
    Object.entries({
      'an environment': (n) => `QUEUE_${n}_HOST=queue-${n}.acme.test`,
      YAML: (n) => `---\nkind: Service\nmetadata:\n  name: shop-${n}\nspec:\n  ports:\n    - port: 80`,
      TOML: (n) => `[queue.q${n}]\nslots = ${n}\n`,
      'a configuration with braces': (n) => `route /shop/${n} {\n  timeout 30s;\n}`,
      HCL: (n) => `queue "q${n}" {\n  slots = ${n}\n  zone = "a"\n  tier = 1\n}`,
      CSV: (n) => `${n},sold out,"a, b"`,
      patches: (n) => `commit ${n}\n\n    Raise it\n\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-slots ${n}\n+slots ${n + 1}`,
    }),
  )('comes back whole from any command, if it is %s', async (_, record) => {
    const text = repeat(300, record).join('\n');
    expect(await reduce([text], './show')).toBe(text);
    expect(formatOf(text)).toBe('plain');
  });

  it('is what curl prints, unless that is surely a log', async () => {
    const hosts = repeat(400, (n) => `10.0.0.${n % 250} node-${n}`);
    expect(await reduce(hosts, 'curl -s https://acme.test/hosts')).toBe(hosts.join('\n'));
    const log = repeat(400, (n) => `10:15:09 INFO copied part ${n}`);
    expect(await reduce(log, 'curl -s https://acme.test/7')).toContain('lines omitted');
  });

  it('keeps a patch in the middle of a log', async () => {
    const patch = ['--- a/x', '+++ b/x', '@@ -1,60 +1,0 @@', ...repeat(60, (n) => `-slot ${n}`)];
    const reduced = await reduce(repeat(2000, (n) => `checked file ${n}`).toSpliced(900, 0, ...patch));
    expect(reduced).toContain(patch.join('\n'));
  });
});

describe('a plan', () => {
  const attributes = repeat(8, (n) => `      + option_${n} = (known after apply)`);
  it.each([
    [
      'make plan',
      (n) => `  # module.a.aws_queue.q["${n}"] will be created`,
      '  # aws_db.main is tainted, so it must be replaced',
    ],
    [
      'terragrunt plan',
      (n) => `  # aws_queue.q[${n}] will be updated in-place`,
      '  # aws_queue.q[77] will be destroyed',
    ],
    ['pulumi preview', (n) => ` +   ├─ aws:sqs:Queue  q-${n}  create`, ' -   ├─ aws:rds:Instance  main  delete'],
    [
      'pulumi preview --diff',
      (n) => `    ~ aws:sqs/queue:Queue: (update) q-${n}`,
      '    +-aws:rds/instance:Instance: (replace)',
    ],
    ['cdk diff', (n) => `[+] AWS::SQS::Queue Q${n}`, '[-] AWS::RDS::DBInstance Main destroy'],
    [
      'kubectl apply --dry-run=server -f .',
      (n) => `service/q-${n} configured (server dry run)`,
      'service/main pruned (server dry run)',
    ],
  ])(
    'keeps every resource of `%s`, and under a budget first what it destroys',
    async (command, resource, destroyed) => {
      const resources = repeat(200, resource).with(120, destroyed);
      const lines = [
        ...repeat(500, (n) => `q[${n}]: Reading...`),
        ...resources.flatMap((line) => [line, ...attributes]),
      ];
      const reduced = await reduce(lines, command);
      expect(reduced.split('\n')).toEqual(expect.arrayContaining(resources));
      expect(reduced.length).toBeLessThan(lines.join('\n').length / 2);
      expect(fitText(lines.join('\n'), { tokens: 200 }, 'failures')).toContain(destroyed);
    },
  );

  it.each([
    ['tofu apply', (n) => `aws_db.d[${n}]: Destroying... [id=${n}]`],
    ['./ci', (n) => `[prod]   # aws_db.d[${n}] will be destroyed`],
    ['aws s3 sync --dryrun --delete . s3://acme', (n) => `(dryrun) delete: s3://acme/old/${n}.png`],
    ['./migrate --dry-run', (n) => `DROP TABLE t${n}`],
    ['./deploy plan', (n) => `shop  settings-${n}  ConfigMap  replace`],
  ])('keeps every resource of `%s`, however many are alike', async (command, resource) => {
    const resources = repeat(300, resource);
    const lines = repeat(1500, (n) => `q[${n}]: Reading the state...`).toSpliced(700, 0, ...resources);
    const reduced = await reduce(lines, command);
    expect(reduced).toContain(resources.join('\n'));
    expect(reduced.length).toBeLessThan(lines.join('\n').length / 2);
  });
});

it('does not take the word that begins every message for a prefix, though one line has a single word', async () => {
  const lines = [...repeat(280, (n) => `Asennetaan ${name(n)} ${name(n + 999)} nyt`), 'Valmis'];
  expect((await reduce(lines)).split('\n').length).toBeLessThan(60);
});

it('cuts a log in which only the name before the verdict changes', async () => {
  const lines = repeat(900, (n) => `in/${name(n)}.txt: ${n === 400 ? 'HIBÁS' : 'RENDBEN'}`);
  const reduced = await reduce(lines);
  expect(reduced).toContain(lines[400]);
  expect(reduced.split('\n').length).toBeLessThan(60);
});
