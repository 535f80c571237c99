import { Component, computed, input, output, signal } from "@angular/core";

@Component({
  selector: "app-counter",
  template: `<button (click)="add()">{{ label() }}</button>`,
})
export class CounterComponent {
  readonly step = input(1);
  readonly changed = output<number>();
  readonly count = signal(0);
  readonly label = computed(() => {
    if (this.count() > 9) {
      return "many";
    }
    return `${this.count()}`;
  });

  add(): void {
    this.count.update((count) => count + this.step());
    this.changed.emit(this.count());
  }

  reset(): void {
    this.count.set(0);
  }
}
