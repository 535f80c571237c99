import { TestBed } from "@angular/core/testing";
import { CounterComponent } from "./counter.component";

test("a click adds the step", async () => {
  const fixture = TestBed.createComponent(CounterComponent);
  fixture.componentRef.setInput("step", 2);
  fixture.detectChanges();
  fixture.nativeElement.querySelector("button").click();
  fixture.detectChanges();
  await fixture.whenStable();
  expect(fixture.nativeElement.textContent).toBe("2");
});
