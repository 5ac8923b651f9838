/** What each command's help ends with. A test parses every line, so none can go stale. */
export const EXAMPLES: Readonly<Record<string, readonly string[]>> = {
  onrecord: [
    'onrecord demo',
    'onrecord import logs/',
    'onrecord search refund',
    'onrecord bundle 3f9a1c --out record.zip',
    'onrecord verify record.zip',
    'onrecord help verify',
  ],

  'onrecord debate': [
    'onrecord debate "Cities should ban cars." --debater smollm2-1.7b --debater smollm2-1.7b',
  ],
  'onrecord demo': ['onrecord demo', 'onrecord demo --debater openai/gpt-4o-mini'],
  'onrecord models': ['onrecord models --json'],
  'onrecord topics': ['onrecord topics', 'onrecord topics my-pack.json'],
  'onrecord eval': [
    'onrecord eval task.yaml --model smollm2-1.7b --limit 20',
    'onrecord eval task.yaml --model openai/gpt-4o-mini --max-cost 5 --fail-under 80%',
  ],
  'onrecord batch': [
    'onrecord batch motions.txt --debater openai/a --debater openai/b --both-orders --dry-run',
  ],
  'onrecord analyze': [
    'onrecord analyze --type transcript --day today',
    'onrecord analyze 3f9a1c --question "Does it admit a mistake?" --model openai/gpt-4o-mini',
  ],
  'onrecord worker': ['onrecord worker --queue postgres://me@db/runs --archive s3://lab/evals'],
  'onrecord import': ['onrecord import logs/ --dry-run', 'onrecord import logs/ --mask-personal'],
  'onrecord proxy': ['onrecord proxy --upstream https://api.openai.com --port 8700'],

  'onrecord list': [
    'onrecord list --limit 10',
    'onrecord list --day today',
    'onrecord list --label user=1042 --json',
  ],
  'onrecord manifest': ['onrecord manifest', 'onrecord manifest today'],
  'onrecord show': ['onrecord show 3f9a1c', 'onrecord show 3f9a1c --json > record.json'],
  'onrecord export': ['onrecord export 3f9a1c --out runs.csv'],
  'onrecord review': ['onrecord review --only credentials'],
  'onrecord plans': ['onrecord plans', 'onrecord plans 3f9a1c'],
  'onrecord serve': ['onrecord serve', 'onrecord serve --archive public/ --host 0.0.0.0'],
  'onrecord mcp': ['onrecord mcp --archive ~/evals/onrecord-archive'],
  'onrecord search': [
    'onrecord search refund --type transcript',
    'onrecord search --meaning "it gives up on the task"',
  ],
  'onrecord sql': [
    'onrecord sql --tables',
    'onrecord sql "select type, count(*) from records group by type" --csv',
  ],
  'onrecord stats': ['onrecord stats --by model,day'],
  'onrecord related': ['onrecord related 3f9a1c --lineage', 'onrecord related 3f9a1c --similar'],
  'onrecord embed': ['onrecord embed', 'onrecord embed openai/text-embedding-3-small --replace'],
  'onrecord reindex': ['onrecord reindex --database postgres://me@db/onrecord'],

  'onrecord bundle': [
    'onrecord bundle 3f9a1c --out record.zip',
    'onrecord bundle 3f9a1c --out result.zip --withhold all',
  ],
  'onrecord verify': ['onrecord verify record.zip', 'onrecord verify record.zip --key lab.vkey'],
  'onrecord verify-page': ['onrecord verify-page --out verify.html'],
  'onrecord compare': ['onrecord compare 3f9a1c theirs.zip'],
  'onrecord rules': ['onrecord rules > rules.json'],

  'onrecord anchor': ['onrecord anchor --policy witnesses.txt --tsa https://tsa.example.org'],
  'onrecord witness': ['onrecord witness --name example.org/witness --log lab.vkey'],
  'onrecord monitor': ['onrecord monitor https://example.org/log --key lab.vkey --once'],
  'onrecord verify-fork': ['onrecord verify-fork fork.json --key lab.vkey'],

  'onrecord skeleton scan': ['onrecord skeleton scan > skeleton.yaml'],
  'onrecord skeleton propose': ['onrecord skeleton propose skeleton.yaml'],
  'onrecord skeleton show': ['onrecord skeleton show > skeleton.yaml'],
  'onrecord mission open': ['onrecord mission open "Retry failed uploads" --agent builder'],
  'onrecord mission advance': ['onrecord mission advance 3f9a1c review'],
  'onrecord mission judge': [
    'onrecord mission judge 3f9a1c change --judge critic --reason "No test covers a timeout."',
  ],
  'onrecord mission list': ['onrecord mission list --all'],
  'onrecord mission show': ['onrecord mission show 3f9a1c'],
  'onrecord mission wait': ['onrecord mission wait 3f9a1c --timeout 10m'],
  'onrecord receipt run': ['onrecord receipt run', 'onrecord receipt run -- npm test'],
  'onrecord receipt note': ['onrecord receipt note --commit HEAD'],
  'onrecord owner enrol': ['onrecord owner enrol --ssh-key ~/.ssh/id_ed25519_sk'],
  'onrecord owner ratify': ['onrecord owner ratify --all --ssh-key ~/.ssh/id_ed25519_sk'],
  'onrecord owner reject': [
    'onrecord owner reject 3f9a1c --reason "A test is skipped." --ssh-key ~/.ssh/id_ed25519_sk',
  ],
  'onrecord owner keys': ['onrecord owner keys'],
  'onrecord owner revoke': ['onrecord owner revoke FINGERPRINT --ssh-key ~/.ssh/id_ed25519_sk'],
  'onrecord owner constitution': ['onrecord owner constitution > constitution.yaml'],
  'onrecord owner amend': ['onrecord owner amend constitution.yaml --ssh-key ~/.ssh/id_ed25519_sk'],
  'onrecord ratified': ['onrecord ratified --commit HEAD --root FINGERPRINT --from notes'],
  'onrecord desk': ['onrecord desk'],
  'onrecord desk tray': ['onrecord desk tray'],
  'onrecord desk open': ['onrecord desk open'],
  'onrecord desk install': ['onrecord desk install'],
  'onrecord desk uninstall': ['onrecord desk uninstall'],

  'onrecord promote': ['onrecord promote --timeout 1h'],
  'onrecord audit': ['onrecord audit --root FINGERPRINT --remote origin --from notes'],
  'onrecord references': ['onrecord references reference/'],

  'onrecord register decision': [
    'onrecord register decision "Three epochs" --layer producers --decision "Run each case three times." --reason "One is too noisy."',
  ],
  'onrecord register disclosure': [
    'onrecord register disclosure "A wrong mean" --layer producers --claim "0.91" --where "The May report" --correction "0.89"',
  ],
  'onrecord register question': [
    'onrecord register question "Is the grader biased?" --layer producers --condition "A second grader agrees."',
  ],
  'onrecord register review': [
    'onrecord register review "The audit of May" --layer process --reviewer "An outside lab" --file review.md',
  ],
  'onrecord register status': ['onrecord register status 3f9a1c settled --note "It agrees."'],
  'onrecord register answer': ['onrecord register answer 3f9a1c --file answer.md'],
  'onrecord register list': ['onrecord register list --status open'],
  'onrecord register show': ['onrecord register show 3f9a1c'],
  'onrecord register history': ['onrecord register history --layer archive'],

  'onrecord init': ['onrecord init --archive s3://lab/evals --origin example.org/evals'],
  'onrecord key': ['onrecord key > lab.vkey'],
  'onrecord key registry': ['onrecord key registry > typed-publisher.json'],
  'onrecord key export': ['onrecord key export --out backup.key'],
  'onrecord key import': ['onrecord key import backup.key'],
  'onrecord doctor': ['onrecord doctor', 'onrecord doctor --model openai/gpt-4o-mini'],
  'onrecord recover': ['onrecord recover'],
  'onrecord census': ['onrecord census', 'onrecord census --sample 5% --key lab.vkey'],
  'onrecord repair': ['onrecord repair --from /mnt/backup --dry-run'],
  'onrecord withdraw': [
    'onrecord withdraw 3f9a1c --reason leaked-secret',
    'onrecord withdraw --ids-from ids.txt --reason personal-data --dry-run',
    'onrecord withdraw --label user=1042 --reason personal-data',
  ],
  'onrecord mirror': [
    'onrecord mirror --to /mnt/backup',
    'onrecord mirror --to public/ --id 3f9a1c --with-related',
  ],
  'onrecord make-original': ['onrecord make-original --archive /mnt/backup --lost'],
  'onrecord help': ['onrecord help mission open'],
};
