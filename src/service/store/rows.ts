// Reads and writes of rows that are named by the values of their columns.
import type { SelectQueryBuilder } from "kysely";
import type { AnyDatabase, Database, Tables } from "./tables.ts";

type Table = keyof Tables;
type Some<Name extends Table> = Partial<Tables[Name]>;
type Values = Record<string, string | number | null>;

/** Kysely cannot follow a table's name through a type parameter, so the signatures here do the checking. */
const untyped = (db: Database): AnyDatabase => db as unknown as AnyDatabase;

/** A query to add to. In `match`, null asks for null, and undefined for anything. */
export function selectRows<Name extends Table>(
  db: Database,
  table: Name,
  match: Some<Name> = {},
): SelectQueryBuilder<Tables, Name, Tables[Name]> {
  const all = untyped(db).selectFrom<string>(table).selectAll();
  return all.where((is) => is.and(match as Values)) as never;
}

export function findRow<Name extends Table>(
  db: Database,
  table: Name,
  match: Some<Name>,
): Promise<Tables[Name] | undefined> {
  return selectRows(db, table, match).executeTakeFirst() as never;
}

export async function insertRows<Name extends Table>(
  db: Database,
  table: Name,
  ...rows: Tables[Name][]
): Promise<void> {
  if (rows.length > 0)
    await db
      .insertInto(table)
      .values(rows as never)
      .execute();
}

/** Leaves out a row whose key is taken. False where all were. */
export async function insertNewRows<Name extends Table>(
  db: Database,
  table: Name,
  ...rows: Tables[Name][]
): Promise<boolean> {
  const insert = db.insertInto(table).values(rows as never);
  const { numInsertedOrUpdatedRows } = await insert.onConflict((conflict) => conflict.doNothing()).executeTakeFirst();
  return Boolean(numInsertedOrUpdatedRows);
}

/** Inserts the row with this primary key, or sets its other columns. */
export async function saveRow<Name extends Table, Key extends keyof Tables[Name]>(
  db: Database,
  table: Name,
  key: Pick<Tables[Name], Key>,
  rest: Omit<Tables[Name], Key>,
): Promise<void> {
  const insert = untyped(db)
    .insertInto<string>(table)
    .values({ ...key, ...rest } as Values);
  await insert.onConflict((conflict) => conflict.columns(Object.keys(key)).doUpdateSet(rest as Values)).execute();
}

/** False where no row matches, which makes it a compare-and-set. */
export async function updateRows<Name extends Table>(
  db: Database,
  table: Name,
  match: Some<Name>,
  changes: Some<Name>,
): Promise<boolean> {
  const update = untyped(db)
    .updateTable<string>(table)
    .set(changes as Values);
  const { numUpdatedRows } = await update.where((is) => is.and(match as Values)).executeTakeFirst();
  return numUpdatedRows > 0;
}

/** Gives the rows that went. */
export function deleteRows<Name extends Table>(db: Database, table: Name, match: Some<Name>): Promise<Tables[Name][]> {
  const deletion = untyped(db).deleteFrom<string>(table).returningAll();
  return deletion.where((is) => is.and(match as Values)).execute() as never;
}
