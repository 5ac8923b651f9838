import { useLocation } from 'preact-iso/router';
import { api } from '../api.ts';
import { addressOf } from '../ui/address.ts';
import { useLoading } from '../ui/loading.ts';
import { NoneYet } from '../ui/none-yet.tsx';
import { useTitle } from '../ui/page.tsx';
import { RecordRow } from '../ui/record-row.tsx';
import { SearchForm } from '../ui/search-form.tsx';
import { Loaded } from '../ui/states.tsx';
import { SceneView } from './scene-view.tsx';
import './scene.css';

const LATEST = 5;

export function FrontPage() {
  useTitle('Explorer');
  const { route } = useLocation();
  const loading = useLoading(
    (signal) => Promise.all([api.scene({}, signal), api.records({ limit: LATEST }, signal)]),
    [],
  );
  return (
    <div class="page scene-page">
      <header>
        <div>
          <h1>What was said, on the record</h1>
          <p class="lead">
            Conversations with AI systems, sealed in a signed log that anyone can check.
          </p>
        </div>
        <SearchForm onSearch={(q) => route(addressOf('/records', { q }))} />
      </header>
      <Loaded loading={loading} what="the archive">
        {([scene, latest]) => (
          <>
            {scene.position.length > 0 ? (
              <SceneView scene={scene} />
            ) : (
              <NoneYet what="conversations" />
            )}
            {latest.items.length > 0 && (
              <section class="scene-latest">
                <h2>Sealed last</h2>
                <ul class="bare">
                  {latest.items.map((record) => (
                    <RecordRow key={record.id} record={record} />
                  ))}
                </ul>
                <a href="/records">Browse all records</a>
              </section>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}
