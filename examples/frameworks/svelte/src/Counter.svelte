<script lang="ts">
import { Tally } from "./tally.svelte.ts";

const { step = 1 }: { step?: number } = $props();
const tally = new Tally();

function label(): string {
  if (tally.isMany) {
    return "many";
  }
  return `${tally.count}`;
}
</script>

<button type="button" onclick={() => tally.add(step)}>{label()}</button>
