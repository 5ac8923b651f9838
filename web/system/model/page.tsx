import { AUTHORITATIVE, type Kept, VIEWS } from '../../../src/process/architecture/authority.ts';
import { CONCERNS } from '../../../src/process/architecture/concerns.ts';
import { FOLDERS, type Folder, importsInWords } from '../../../src/process/architecture/layout.ts';
import { RESPONSIBILITIES } from '../../../src/process/architecture/responsibilities/index.ts';
import { RULES } from '../../../src/process/architecture/rules.ts';
import { type Column, Table } from '../../ui/table.tsx';
import { About, Paths, Section } from '../frame.tsx';
import { Diagram } from './diagram.tsx';
import { Enforcers, Parts, Promises } from './responsibility.tsx';

const LEAD =
  'How onrecord is built. This page is drawn from a model, and a test fails when the code lacks a source, a test or a rule that the model names.';

const FOLDER_COLUMNS: readonly Column<Folder>[] = [
  { name: 'Folder', cell: ({ name }) => <code>{name}</code> },
  {
    name: 'Holds',
    cell: ({ holds, portable }) => `${holds}${portable ? '. Runs in a browser' : ''}`,
  },
  { name: 'May import', cell: importsInWords },
];

export function SystemPage() {
  return (
    <About title="System" lead={LEAD}>
      <Diagram />
      {RESPONSIBILITIES.map((one) => (
        <Section key={one.id} id={one.id} title={one.name}>
          <Promises of={one} />
          <Parts of={one} />
          <h3 class="label">What would fail</h3>
          <Enforcers of={one.wouldFail} />
        </Section>
      ))}
      <Section title="Across them all">
        <ul class="bare about-list">
          {CONCERNS.map(({ name, promise, sources, enforcers }) => (
            <li key={name}>
              <strong>{name}.</strong> {promise}
              <Paths of={sources} />
              <Enforcers of={enforcers} />
            </li>
          ))}
        </ul>
      </Section>
      <Section title="What has the last word">
        <KeptCards of={AUTHORITATIVE} />
      </Section>
      <Section title="What is only a view">
        <KeptCards of={VIEWS} />
      </Section>
      <Section title="Rules">
        <ul class="bare about-list">
          {RULES.map(({ promise, enforcers }) => (
            <li key={promise}>
              {promise}
              <Enforcers of={enforcers} />
            </li>
          ))}
        </ul>
      </Section>
      <Section title="Imports">
        <Table class="about-table" columns={FOLDER_COLUMNS} rows={FOLDERS} isNamed />
      </Section>
    </About>
  );
}

function KeptCards({ of }: { of: readonly Kept[] }) {
  return (
    <ul class="bare about-cards">
      {of.map(({ name, note, sources }) => (
        <li key={name}>
          <strong>{name}</strong>
          <p>{note}</p>
          <Paths of={sources} />
        </li>
      ))}
    </ul>
  );
}
