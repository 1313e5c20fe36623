// Naming something new.

/** Returns `wanted` or, if that is taken in any case, the same with the first number that is free. */
export function freeName(wanted: string, others: { name: string }[]): string {
  const taken = new Set(others.map(({ name }) => name.toLowerCase()));
  let name = wanted;
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${wanted}-${number}`;
  return name;
}
