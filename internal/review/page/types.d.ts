// What the server sends. The Go types of the same names say what each field means.

export interface Marks {
  history: string;
  notes: string;
}

export interface Overview {
  folders: string[];
  readOnly: boolean;
  conversations: Group[];
  leftOut: number;
}

export interface Group {
  scope: string;
  client: string;
  conversation: string;
  first: string;
  start: string;
  end: string;
  changes: number;
  undone: number;
  unconfirmed: number;
  turns: Group[];
  turnCount: number;
}

export interface Author {
  id: string;
  time: string;
  client: string;
  tool: string;
  command: string;
}

export interface Authors {
  latest: Author[];
  earlier: number;
}

export interface FileList {
  ref: string;
  count: number;
  added: number;
  removed: number;
  remarks: string[];
  files: File[];
  leftOut: number;
}

export interface File {
  id: string;
  ref: string;
  name: string;
  path: string;
  from?: string;
  action: "A" | "M" | "D" | "R";
  type: "file" | "dir" | "link" | "special";
  added: number;
  removed: number;
  mode?: string;
  binary?: boolean;
  secret?: boolean;
}

export interface Page {
  ref: string;
  index: number;
  total: number;
  rows: Row[];
  hunks: Record<number, Hunk>;
  authors: Authors;
  notes: PlacedNote[];
  warnings: string[];
  summary: string;
  oldImage?: string;
  newImage?: string;
}

export interface Hunk {
  ref: string;
  authors: Authors;
}

export interface Row {
  key: string;
  hunk: number;
  bar?: Bar;
  same?: boolean;
  old?: Line;
  new?: Line;
}

export interface Range {
  from: number;
  to: number;
}

export interface Bar {
  hidden: Range;
  atStart?: boolean;
  atEnd?: boolean;
  lines?: string;
  heading?: string;
}

export interface Line {
  key: string;
  number: number;
  parts: Part[];
  cutBefore?: number;
  cutAfter?: number;
  ending?: "LF" | "CRLF" | "none";
}

export interface Part {
  text: string;
  class?: string;
  changed?: boolean;
}

export interface PlacedNote {
  id: string;
  file: string;
  text: string;
  quote: string;
  removed: boolean;
  line: number;
}

export interface NoteList {
  notes: PlacedNote[];
  text: string;
  damaged: number;
}

export interface Outcome {
  id: string;
  files: number;
  remarks: string[];
}

export interface StandingRevert {
  id: string;
  time: string;
  name: string;
  files: number;
}

export interface Failure {
  code: string;
  message: string;
  clash?: Clash;
}

export interface Clash {
  name: string;
  line: number;
  before: string;
  after: string;
  now: string;
}

/** The reply of each route that is asked with GET. */
export interface Queries {
  mark: Marks;
  history: Overview;
  files: FileList;
  rows: Page;
  reverts: StandingRevert[];
  notes: NoteList;
}

/** The request and the reply of each route that is sent a POST. */
export interface Commands {
  revert: [{ scope: string; ref: string }, Outcome];
  undo: [{ id: string }, Outcome];
  "notes/save": [{ id: string; text: string; scope: string; file: string; removed: boolean; line: number; quote: string }, { id: string }];
  "notes/delete": [{ ids: string[] }, object];
}
