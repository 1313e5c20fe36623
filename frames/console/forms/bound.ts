// Tying a field to a part of a value. Values are never changed in place, so what no field touches stays as it was.

/** A value with the way to replace it. It spreads into any field. */
export interface Bound<Value> {
  value: Value;
  onChange: (value: Value) => void;
}

/** Returns one member of `whole`. Changing it replaces the whole as it was last drawn, so change one per event. */
export function member<Whole extends object, Key extends keyof Whole>(
  whole: Bound<Whole>,
  key: Key,
): Bound<Whole[Key]> {
  return { value: whole.value[key], onChange: (value) => whole.onChange({ ...whole.value, [key]: value }) };
}
