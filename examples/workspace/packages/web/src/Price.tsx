import { format, saving } from "@workspace/money";
import { memo, useState } from "react";

export const Price = memo(({ cents, was }: { cents: number; was: number }) => {
  const [isOpen, setOpen] = useState(false);
  return (
    <button type="button" onClick={() => setOpen(true)}>
      {isOpen ? saving(was, cents) : format(cents)}
    </button>
  );
});

export function SoldOut() {
  return <em>Sold out</em>;
}
