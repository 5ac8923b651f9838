import { useEffect, useMemo, useRef } from 'preact/hooks';
import { useFragment } from '../record/anchors.ts';
import { useTitleOf } from '../record/body.tsx';
import type { Related } from '../record/kind-view.ts';
import { openRecord } from '../record/open-record.ts';
import { recordOf } from '../record/reading.ts';
import { useLoading } from '../ui/loading.ts';
import { Loaded } from '../ui/states.tsx';
import type { CheckedBundle } from './checker.ts';
import { Evidence } from './evidence.tsx';
import { VerdictLine, VerdictReasons, VerdictReport } from './verdict.tsx';

/** A bundle's verdict and its evidence. `#ID` opens another record that the check covered. */
export function Outcome({ bundle }: { bundle: CheckedBundle }) {
  const { verification } = bundle;
  const named = useFragment().slice(0, 32);
  const other = bundle.has(named) ? named : undefined;
  const shown = useLoading(async () => {
    const bytes = other === undefined ? bundle.record : await bundle.read(other);
    return { bytes, record: await openRecord(bytes) };
  }, [bundle, other]);
  const related = useMemo(() => relatedIn(bundle), [bundle]);
  const title = useTitleOf(shown.state === 'ready' ? shown.value.record : undefined, related);
  const section = useRef<HTMLElement>(null);
  useEffect(() => {
    if (location.hash === '') return;
    section.current?.focus({ preventScroll: true });
    section.current?.scrollIntoView();
  }, [other]);

  return (
    <>
      <section class="verify-verdict" aria-label="The verdict">
        <VerdictLine verification={verification} hasPin={bundle.hasPin} />
        <VerdictReasons verification={verification} />
        <p class="verify-onward">
          <a href="#evidence">Read the record</a>
        </p>
        <VerdictReport verification={verification} />
      </section>
      <section
        class="verify-evidence"
        id="evidence"
        aria-label="Evidence"
        ref={section}
        tabIndex={-1}
      >
        <Loaded loading={shown} what="the record">
          {({ bytes, record }) => (
            <>
              <p class="label">
                The evidence{record && ` · ${record.type} ${record.id.slice(0, 8)}`}
              </p>
              {title && <h2 dir="auto">{title}</h2>}
              {other && (
                <p>
                  This record came with the bundle. <a href="#evidence">Back to the main record</a>
                </p>
              )}
              <Evidence
                bytes={bytes}
                record={record}
                verdict={verification.verdict}
                related={related}
                anchorPrefix={other ? `${other}-` : ''}
              />
            </>
          )}
        </Loaded>
      </section>
    </>
  );
}

function relatedIn(bundle: CheckedBundle): Related {
  return {
    holds: bundle.has,
    read: (id) => bundle.read(id).then((bytes) => bytes && recordOf(bytes)),
    href: (id, message) =>
      bundle.has(id) ? `#${id}${message === undefined ? '' : `-m${message}`}` : undefined,
  };
}
