// What the examples of frameworks share: an application's function, and the script of a model that uses it.

export const listOrders = async ({ customer }) =>
  Array.from({ length: 30 }, (_, at) => ({
    id: 1001 + at,
    customer,
    status: at < 28 ? 'delivered' : 'packed',
    total: 20 + 3 * at,
    currency: 'EUR',
    coupon: null,
    address: { street: '4 Kiln Lane', city: 'Lisbon', country: 'PT' },
  }));

/** Given the results so far, as the model got them: its next call, or its answer. */
export function nextStep([list, address]) {
  if (!list) return { id: 'call_1', name: 'orders', args: { customer: 'Ada' } };
  if (address) return { text: `I read ${list.length} characters. The last order goes to ${address}` };
  const [, handle] = /expand handle: ([\w-]+)/.exec(list);
  return { id: 'call_2', name: 'expand', args: { handle, jq: '.[-1].address' } };
}
