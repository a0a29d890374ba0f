/** Remembers a function's answers for short texts that recur, such as header names. Bounded, since clients choose them. */
export function memoised<Value>(compute: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    const remembered = known.get(text);
    if (remembered !== undefined) return remembered;
    const value = compute(text);
    if (known.size >= 1000) known.clear();
    if (text.length <= 500) known.set(text, value);
    return value;
  };
}
