import { isFields } from '../../../contract/json.ts';
import { dig } from '../dig.ts';
import { append, type Built, built, listOf, overlay, Slots, withJoinedJson } from './fold.ts';
import type { Assembly } from './format.ts';

/** Events that only mark progress. */
const MARKERS = /^(?:step\.stop|interaction\.(?:status_update|in_progress|requires_action))$/;

export function assembleInteraction(events: readonly unknown[]): Assembly {
  const reply = built();
  const steps = new Slots(built);
  const strays: unknown[] = [];
  let ended = false;
  for (const event of events) {
    const { event_type: type, index, interaction, step, delta, usage } = built(event);
    // Running totals, which are all that a stream has if it is cut.
    const soFar = usage ?? dig(event, 'metadata', 'total_usage');
    if (isFields(soFar)) reply.usage = soFar;
    if (isFields(interaction)) {
      overlay(reply, interaction);
      ended ||= type === 'interaction.completed';
    } else if (type === 'step.start' && isFields(step)) {
      overlay(steps.at(index), step);
    } else if (type === 'step.delta' && isFields(delta)) {
      if (!extend(steps.at(index), built(delta))) strays.push(event);
    } else if (event !== '[DONE]' && !(typeof type === 'string' && MARKERS.test(type))) {
      strays.push(event);
    }
  }
  const streamed = steps.inOrder().map((step) => withJoinedJson(step, 'arguments'));
  return { reply: streamed.length > 0 ? { ...reply, steps: streamed } : reply, ended, strays };
}

/** False for a delta that has no place in a step. */
function extend(step: Built, { type, ...fields }: Built): boolean {
  if (type === 'thought_summary') {
    addPart(step, 'summary', built(fields.content));
  } else if (type === 'arguments_delta') {
    const { arguments: piece, ...rest } = fields;
    append(step, 'partial_json', piece);
    overlay(step, rest);
  } else if (type === 'thought_signature' || type === step.type) {
    overlay(step, fields);
  } else if ('text' in fields || 'data' in fields || 'uri' in fields) {
    step.type ??= 'model_output';
    addPart(step, 'content', { type, ...fields });
  } else {
    return false;
  }
  return true;
}

/** Text comes in pieces, and each medium whole. */
function addPart(step: Built, list: string, part: Built): void {
  const last = listOf(step[list]).at(-1);
  const { text, ...rest } = part;
  if (isFields(last) && typeof last.text === 'string' && typeof text === 'string') {
    append(last, 'text', text);
    overlay(last, rest);
  } else {
    append(step, list, [part]);
  }
}
