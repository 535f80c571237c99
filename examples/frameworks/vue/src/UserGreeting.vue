<template>
  <p>{{ words }}</p>
</template>

<script>
export default {
  props: ["name"],
  computed: {
    words() {
      if (!this.name) {
        return "Hello";
      }
      return `Hello, ${this.name}`;
    },
  },
};
</script>
