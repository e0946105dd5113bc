// The folders of the editor's store. `platform/page.rs` says what each is for.

export const PROJECTS = "/projects/";
export const FOLDERS = "/folders/";
export const UPLOADS = "/uploads/";
export const RECOVERY = "/recovery/";
export const FETCHED = "/fetched/";

export type Bytes = Uint8Array<ArrayBuffer>;

/** What is now in each file that has changed, or `undefined` if it has gone. */
export type Changes = Map<string, Bytes | undefined>;

/** The limits of a zip, since a folder or an upload is held in memory in the same way. */
export const MOST_BYTES = 512 << 20;
export const MOST_FILES = 200_000;
export const TOO_LARGE = `is larger than ${String(MOST_BYTES >> 20)} MB`;

export async function bytesOf(source: Blob | Response): Promise<Bytes> {
  return new Uint8Array(await source.arrayBuffer());
}
