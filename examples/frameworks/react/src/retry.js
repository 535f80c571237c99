export async function retry(attempt, times) {
  let result;
  for (let turn = 0; turn < times; turn++) {
    result = await attempt();
    if (result) {
      break;
    }
  }
  if (!result) {
    throw new Error("No attempt worked");
  }
  return result;
}
