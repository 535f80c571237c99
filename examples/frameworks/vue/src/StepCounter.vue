<script setup lang="ts">
import { computed, ref } from "vue";

const { step = 1 } = defineProps<{ step?: number }>();
const count = ref(0);
const label = computed(() => {
  if (count.value > 9) {
    return "many";
  }
  return `${count.value}`;
});

function add(): void {
  count.value += step;
}

function reset(): void {
  count.value = 0;
}
</script>

<template>
  <button type="button" @click="add" @dblclick="reset">{{ label }}</button>
</template>
