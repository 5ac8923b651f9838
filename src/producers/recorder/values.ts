/**
 * Each value becomes an object of its own, so a body's size alone bounds too little. A request's
 * become parts of a record, which cost far more than a stream's events, which are folded into one.
 */
export const MAX_VALUES = { request: 1_000_000, response: 5_000_000, traces: 5_000_000 };

/** An agent's turn has about six, so a million tokens of turns have far fewer. */
export const MAX_CALL_PIECES = 50_000;
