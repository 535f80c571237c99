<template>
  <hr>
</template>
