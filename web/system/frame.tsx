import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Page } from '../ui/page.tsx';
import { Tabs } from '../ui/tabs.tsx';
import './system.css';

const PAGES = {
  '/system': 'System',
  '/trust': 'Trust',
  '/readout': 'Readout',
  '/health': 'Health',
};

interface Props {
  readonly title: string;
  readonly lead: ComponentChildren;
  readonly children: ComponentChildren;
}

/** The pages on which the server speaks of itself. */
export function About({ title, lead, children }: Props) {
  return (
    <Page title={title} lead={lead}>
      <Tabs label="About this server" pages={PAGES} />
      <div class="about">{children}</div>
    </Page>
  );
}

interface SectionProps {
  readonly title: ComponentChildren;
  readonly id?: string;
  readonly children: ComponentChildren;
}

export function Section({ title, id, children }: SectionProps) {
  const section = useRef<HTMLElement>(null);
  // The page is drawn after the browser has looked for its fragment.
  useEffect(() => {
    if (location.hash === `#${id}`) section.current?.scrollIntoView();
  }, [id]);
  return (
    <section id={id} ref={section}>
      <h2>{title}</h2>
      <div>{children}</div>
    </section>
  );
}

export function Paths({ of }: { of: readonly string[] }) {
  return (
    <p class="small quiet about-paths">
      {of.map((path) => (
        <code key={path}>{path}</code>
      ))}
    </p>
  );
}
