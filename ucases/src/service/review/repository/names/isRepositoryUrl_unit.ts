import { expect, test } from "vitest";
import { isRepositoryUrl } from "../../../../../../src/service/review/repository/names.ts";

test("the usual spellings of a remote are taken", () => {
  const urls = [
    "https://git.example/a.git",
    "ssh://git@git.example:22/a",
    "git@git.example:a/b.git",
    "/srv/a b.git",
    "file:///srv/a",
  ];
  expect(urls.filter((url) => !isRepositoryUrl(url))).toEqual([]);
});

test("an option, a helper program, a relative path and an address with a secret in it are not", () => {
  const urls = ["--option=a", "-a:b", "a:-b", "helper::a", "ssh://-a/b", "a/b", "ftp://git.example/a"];
  const secret = ["https://me:secret@git.example/a", "https://secret@git.example/a"];
  expect([...urls, ...secret].filter((url) => isRepositoryUrl(url))).toEqual([]);
});
