import {
  type Change,
  fieldsOf,
  type Opening,
  REGISTER_KINDS,
  type RegisterBody,
  statusOf,
} from '../../../src/contract/kinds/register/register.ts';
import { FIELD_LABELS, type Register } from '../../../src/contract/kinds/register/vocabulary.ts';
import type { RegisterEntry } from '../../api.ts';
import { useLoading } from '../../ui/loading.ts';
import { Loaded } from '../../ui/states.tsx';
import { Prose } from '../../ui/text/prose.tsx';
import type { KindView, Related, ViewProps } from '../kind-view.ts';
import { Facts, momentOf, RecordLink } from '../parts/facts.tsx';
import { isOfKind } from '../reading.ts';

interface Props<Body> {
  readonly register: Register;
  readonly body: Body;
  readonly related: Related;
}

export function registerView(register: Register): KindView<RegisterBody> {
  return {
    kind: REGISTER_KINDS[register],
    title: ({ body }) => (body.act === 'open' ? body.title : `A ${register} is ${body.status}`),
    View: (props) => <View {...props} register={register} />,
  };
}

function View({ register, record, related }: ViewProps<RegisterBody> & { register: Register }) {
  const { id, body } = record;
  const standing = useLoading(async () => related.entryOf?.(id), [id]);
  const cites = body.cites.map((cited) => (
    <span key={cited.id}>
      <RecordLink related={related} id={cited.id} />{' '}
    </span>
  ));
  return (
    <>
      <Facts
        of={{
          Register: register,
          Layer: body.act === 'open' && body.layer,
          'Status in this record': statusOf(register, body),
          'Status now': standing.state === 'ready' && standing.value?.status,
          Cites: cites.length > 0 && cites,
        }}
      />
      <div class="measure">
        {body.act === 'open' ? (
          <Said register={register} body={body} />
        ) : (
          <Changed register={register} body={body} related={related} />
        )}
        <Loaded loading={standing} what="how the entry stands">
          {(entry) =>
            entry ? (
              <Later entry={entry} after={id} related={related} />
            ) : (
              <p class="quiet">A later record may have changed this entry. A bundle cannot say.</p>
            )
          }
        </Loaded>
      </div>
    </>
  );
}

function Said({ register, body }: Omit<Props<Opening>, 'related'>) {
  return (
    <>
      {fieldsOf(register, body).map(([name, text]) => (
        <section key={name}>
          <h2>{FIELD_LABELS[name]}</h2>
          <Prose text={text} as="plain" />
        </section>
      ))}
    </>
  );
}

function Changed({ register, body, related }: Props<Change>) {
  const title = useLoading(async () => {
    const opening = await related.read(body.entry.id);
    if (!opening || !isOfKind(opening, REGISTER_KINDS[register])) return undefined;
    return opening.body.act === 'open' ? opening.body.title : undefined;
  }, [body]);
  return (
    <>
      <p>
        It changes the {register}{' '}
        <RecordLink related={related} id={body.entry.id}>
          {title.state === 'ready' && title.value ? <bdi>{title.value}</bdi> : undefined}
        </RecordLink>
        .
      </p>
      <h2>{body.status === 'answered' ? 'The answer' : 'The note'}</h2>
      <Prose text={body.note} as="plain" />
    </>
  );
}

/** What the server says came after this record. Each has a page that checks it. */
function Later(props: { entry: RegisterEntry; after: string; related: Related }) {
  const { entry, after, related } = props;
  if (entry.strays.includes(after)) {
    return (
      <p class="notice">This change does not follow on from its entry, and counts for nothing.</p>
    );
  }
  const later = entry.changes.slice(entry.changes.findIndex(({ id }) => id === after) + 1);
  return (
    <section>
      <h2>Since then</h2>
      {later.length === 0 && <p class="quiet">Nothing has been added to this entry.</p>}
      {later.map(({ id, status, loggedAt, note }) => (
        <section key={id}>
          <h3>
            <RecordLink related={related} id={id}>
              {momentOf(loggedAt)}: {status}
            </RecordLink>
          </h3>
          {note === null ? (
            <p class="quiet">Its note is not in this copy of the archive.</p>
          ) : (
            <Prose text={note} as="plain" />
          )}
        </section>
      ))}
    </section>
  );
}
