import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../src/model/errors.ts";
import type { ServiceLinks } from "../../src/render/chunks.ts";
import { ask } from "../data/service.ts";
import { CopyButton } from "../parts/copy-button.tsx";
import { dateText } from "../parts/labels.tsx";
import { Dialog } from "./dialog.tsx";

interface Share {
  id: string;
  createdAt: string;
  createdBy?: string;
  expiresAt: string | null;
  source: boolean;
}

const LIFETIMES = [
  ["1", "in a day"],
  ["7", "in a week"],
  ["30", "in 30 days"],
  ["", "never"],
];

export function ShareDialog({ service, url }: { service: ServiceLinks; url: string }): VNode {
  const [live, setLive] = useState<{ items: Share[]; total: number }>();
  const [made, setMade] = useState<{ id: string; url: string }>();
  const [days, setDays] = useState("30");
  const [source, setSource] = useState(false);
  const [trouble, setTrouble] = useState("");

  async function act(change?: () => Promise<void>): Promise<void> {
    try {
      await change?.();
      setLive(await ask<typeof live>(service, "GET", url));
      setTrouble("");
    } catch (error) {
      setTrouble(messageOf(error));
    }
  }
  useEffect(() => void act(), []);
  const make = async (): Promise<void> => {
    setMade(await ask<typeof made>(service, "POST", url, { expiresInDays: days === "" ? null : Number(days), source }));
  };
  const revoke = async (id: string): Promise<void> => {
    await ask(service, "DELETE", `${service.revoke}/${encodeURIComponent(id)}`);
    if (made?.id === id) setMade(undefined);
  };
  const link = made && new URL(made.url, location.href).href;
  return (
    <Dialog title="Share this report">
      <div class="dialog-body">
        <p class="muted">
          Anyone with the link can read this report, but not its marks. Test names, paths and failure messages may be
          shown even without the source.
        </p>
        <div class="actions">
          <label class="check">
            Expires
            <select class="field" value={days} onChange={(event) => setDays(event.currentTarget.value)}>
              {LIFETIMES.map(([value, words]) => (
                <option key={value} value={value}>
                  {words}
                </option>
              ))}
            </select>
          </label>
          <label class="check">
            <input type="checkbox" checked={source} onChange={() => setSource(!source)} /> Include the source
          </label>
          <button class="button primary" type="button" data-first onClick={() => act(make)}>
            Make a link
          </button>
        </div>
        {link && (
          <div class="made">
            <input
              class="field mono"
              readOnly
              aria-label="The new link"
              value={link}
              onFocus={(event) => event.currentTarget.select()}
            />
            <CopyButton label="Copy" text={link} />
            <p class="muted">Copy it now: it is shown only once.</p>
          </div>
        )}
        {trouble && (
          <p class="notice bad" role="alert">
            {trouble}
          </p>
        )}
        {live?.items.length === 0 && <p class="muted">No link to this report is live.</p>}
        <ul class="rows">
          {live?.items.map((share) => (
            <li key={share.id} class="row">
              <span>
                Made {dateText(share.createdAt)}
                {share.createdBy && ` by ${share.createdBy}`}
                <br />
                <span class="muted">
                  {share.source ? "With" : "Without"} the source ·{" "}
                  {share.expiresAt ? `expires ${dateText(share.expiresAt)}` : "never expires"}
                </span>
              </span>
              {service.revoke && (
                <button class="button" type="button" onClick={() => act(() => revoke(share.id))}>
                  Revoke
                </button>
              )}
            </li>
          ))}
        </ul>
        {live && live.total > live.items.length && <p class="muted">And {live.total - live.items.length} more.</p>}
      </div>
    </Dialog>
  );
}
