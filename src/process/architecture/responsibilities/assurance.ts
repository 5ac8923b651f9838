import { type Responsibility, testIn } from '../vocabulary.ts';

export const ASSURANCE: Responsibility = {
  id: 'assurance',
  name: 'Assurance',
  does: 'checks a record',
  takes: 'A bundle, and the keys, witnesses and timestamp roots that its reader trusts.',
  gives: 'A verdict, with every check, and lists of what is and is not established.',
  establishes: 'What a verdict lists as established, with no network and no archive.',
  doesNotEstablish: 'That the named commit really ran, or that anything said is true.',
  parts: [
    {
      name: 'Bundles',
      does: 'Pack a record with its proof and the records that it rests on, whole or partly withheld.',
      sources: ['src/exchange/build-bundle.ts', 'src/exchange/withholding'],
      status: 'built',
    },
    {
      name: 'The verifier',
      does: 'The checks that every record gets. The command line and a browser run the same source.',
      sources: ['src/assurance/verify.ts', 'src/assurance/statements.ts'],
      status: 'built',
    },
    {
      name: 'Profiles',
      does: "The checks of one kind, such as working out a result's figures again from its runs.",
      sources: ['src/assurance/profiles', 'src/scoring'],
      status: 'built',
    },
    {
      name: 'The rules history',
      does: 'Holds a record to the instrument that was in force at its own commit.',
      sources: ['src/assurance/rules.ts', 'instruments/snapshots.jsonl'],
      status: 'built',
    },
    {
      name: 'Witnesses',
      does: 'Ask outsiders to cosign the log, be a witness for theirs, and watch a log for a fork.',
      sources: [
        'src/exchange/anchoring',
        'src/exchange/witness',
        'src/exchange/monitor',
        'src/apps/witness',
      ],
      status: 'built',
    },
    {
      name: 'Timestamps',
      does: "Check an authority's word that a checkpoint existed by some time.",
      sources: ['src/assurance/timestamps'],
      status: 'limited',
      limit: 'It does not check whether a certificate was revoked.',
    },
    {
      name: 'Typed Standards',
      does: 'Write and check the signed packages of that format.',
      sources: ['src/exchange/typed-standards'],
      status: 'limited',
      limit: 'It covers a part of version 0.1. The manual lists the gaps.',
    },
  ],
  wouldFail: [
    testIn(
      'src/assurance/verify.test.ts',
      'fails for any one byte of %s, even with its checksums mended',
    ),
    testIn(
      'test/reference.test.ts',
      'every frozen bundle keeps its verdict, and the archive and the mirror are sound',
    ),
    testIn(
      'test/slow/pages/verify.test.ts',
      'every bundle gets one result from the command line, the server, and Chromium served and from disk',
    ),
  ],
};
