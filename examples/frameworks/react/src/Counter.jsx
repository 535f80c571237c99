import { useState } from "react";

export function Counter({ step = 1 }) {
  const [count, setCount] = useState(0);
  function add() {
    setCount(count + step);
  }
  if (count > 9) {
    return <p>many</p>;
  }
  return (
    <button type="button" onClick={add}>
      {count}
    </button>
  );
}
