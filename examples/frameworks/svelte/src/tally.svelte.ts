export class Tally {
  count = $state(0);
  isMany = $derived(this.count > 9);

  add(step: number): void {
    this.count += step;
  }

  reset(): void {
    this.count = 0;
  }
}
