import { parseJson } from '../../../platform/parse-json.ts';
import type { Endpoint } from '../endpoint.ts';
import { connectionFault, eventFault, type Fault, fault, refusalFault } from '../wire/fault.ts';
import type { Clock } from './clock.ts';
import { type Answer, type Post, post } from './post.ts';

/** Reasoning models are silent for minutes. OpenAI's and Anthropic's own SDKs wait this long. */
const IDLE_MS = 600_000;
/** Framing costs about 300 bytes a token, so this holds the longest reply that any model gives. */
const MAX_STREAM_BYTES = 64 * 1024 * 1024;
const MAX_ERROR_BYTES = 64 * 1024;
/** Enough to hold an error at the end of a stream, however it was cut up. */
const CHUNKS_KEPT = 4;
/** The limit of nginx as it comes, and the least that is usual for a request. */
const LARGE_REQUEST_BYTES = 1024 * 1024;

/** The HTTP under one attempt. It bounds time and size, and keeps the first thing to go wrong. */
export class Exchange {
  readonly #endpoint: Endpoint;
  readonly #clock: Clock;
  #post: Post | undefined;
  #stopAlarm = () => {};
  #fault: Fault | undefined;
  #isClosed = false;
  #mayHaveRun = false;
  #bytes = 0;
  readonly #lastChunks: Buffer[] = [];

  constructor(endpoint: Endpoint, clock: Clock) {
    this.#endpoint = endpoint;
    this.#clock = clock;
  }

  get fault(): Fault | undefined {
    return this.#fault;
  }

  /** False where the request never left, or was turned away. */
  get mayHaveRun(): boolean {
    return this.#mayHaveRun;
  }

  /** The end of what has come so far. */
  get tail(): string {
    return Buffer.concat(this.#lastChunks).toString();
  }

  fail(cause: Fault): void {
    this.#fault ??= cause;
    this.close();
  }

  close(): void {
    this.#isClosed = true;
    this.#stopAlarm();
    this.#post?.hangUp();
  }

  /** Gives a stream of events as bytes. For any other answer, it notes the fault and rejects. */
  async send(url: URL, headers: Record<string, string>, body: string): Promise<Answer['body']> {
    if (this.#isClosed) throw new Error('The attempt is over.');
    const ranBefore = this.#mayHaveRun;
    this.#post = post(this.#endpoint, { url, headers, body }, (chunk) => this.#note(chunk));
    this.#mayHaveRun = true;
    this.#expectBytes();
    let answer: Answer;
    try {
      answer = await this.#post.answer;
    } catch (error) {
      const cause = connectionFault(error, this.#endpoint.label);
      if (cause.retry === 'briefly') this.#mayHaveRun = ranBefore;
      this.fail(cause.retry === 'briefly' ? cause : withSize(cause, Buffer.byteLength(body)));
      throw error;
    }
    const isAccepted = answer.status < 300;
    const isStream = !answer.isOpaque && !/html|json/.test(answer.headers['content-type'] ?? '');
    if (isAccepted && isStream) return answer.body;
    if (!isAccepted) this.#mayHaveRun = ranBefore;
    const cause = await this.#explain(answer);
    this.fail(cause);
    throw new Error(cause.code);
  }

  #note(chunk: Buffer): void {
    this.#expectBytes();
    if (this.#lastChunks.push(chunk) > CHUNKS_KEPT) this.#lastChunks.shift();
    this.#bytes += chunk.length;
    if (this.#bytes <= MAX_STREAM_BYTES) return;
    this.fail({ ...fault('server-error', 'The stream ran past 64 MiB.'), retry: 'never' });
  }

  async #explain(answer: Answer): Promise<Fault> {
    const { status } = answer;
    const text = await startOf(answer.body);
    if (status >= 400) return refusalFault(answer, text, this.#clock.now());
    const reported = status < 300 ? eventFault(parseJson(text)) : undefined;
    const message = `The answer from ${this.#endpoint.label} was ${describeOdd(answer)}`;
    return reported ?? fault('bad-request', message, status);
  }

  #expectBytes(): void {
    this.#stopAlarm();
    if (this.#isClosed) return;
    this.#stopAlarm = this.#clock.alarm(IDLE_MS, () => {
      const message = `Nothing came from ${this.#endpoint.label} for ${IDLE_MS / 1000} seconds.`;
      this.fail(fault('timeout', message));
    });
  }
}

function describeOdd({ status, isOpaque }: Answer): string {
  if (status >= 300) return 'a redirect. Check its address.';
  return isOpaque
    ? 'compressed, and not with gzip, deflate or br. Turn its compression off.'
    : 'something other than a stream of events. Check its address.';
}

/** A server that hangs up with a request unread resets the connection, and its 413 can be lost. */
function withSize(cause: Fault, bytes: number): Fault {
  if (bytes < LARGE_REQUEST_BYTES) return cause;
  const hint = `The request, of ${Math.round(bytes / 2 ** 20)} MiB, may be larger than it takes.`;
  return { ...cause, message: `${cause.message} ${hint}` };
}

async function startOf(body: Answer['body']): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= MAX_ERROR_BYTES) break;
  }
  return Buffer.concat(chunks).toString('utf8', 0, MAX_ERROR_BYTES);
}
