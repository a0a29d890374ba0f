import assert from 'node:assert/strict';
import { createPruner, unfold } from 'prunewire';
import { listOrders } from '../../../examples/shop.js';

export const pruner = await createPruner();
export const ORDERS = await listOrders({ customer: 'Ada' });
export const WHOLE = JSON.stringify(ORDERS);
export const { text: SMALL } = await pruner.prune(ORDERS);
export const [, HANDLE] = /expand handle: ([\w-]+)/.exec(SMALL);
export const PICTURE = 'iVBORw0KGgo=';
export const REFUSAL = /The call was not made/;

assert.ok(SMALL.length < WHOLE.length / 2);
assert.equal(JSON.parse(unfold(SMALL)).length, ORDERS.length);
