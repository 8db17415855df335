// What the server sends. See src/inspect and src/server/calls.rs.

export interface Address {
  root: string;
  path: [string, number | null][];
}

export interface Summary {
  address: Address;
  name: string | null;
  type: string;
  category: string;
}

export interface Row extends Summary {
  section: string;
  depth: number;
  hasError: boolean;
  /** Left out for a block that has no place in the scene. */
  isHidden?: boolean;
  /** Of a material. */
  users?: number;
}

export type Constant = null | boolean | number | string | (number | string)[];

export interface Page extends Summary {
  /** Left out where the page is not folded into its parent's. */
  params?: Param[];
  doc?: string;
  origin?: string;
  outputs?: { name: string; kind: string; doc: string }[];
  place?: string | null;
  users?: number;
  isImplied?: boolean;
  refusals?: { param: string | null; path: string | null; message: string; help: string | null }[];
}

/** The page of the selected block. */
export interface TopPage extends Page {
  /** Of the state that it shows. */
  version: number;
  /** Changes whenever unnamed blocks may have moved. */
  layout: number;
  /** Whether it is a camera, or the node or the transform of one. */
  isCamera: boolean;
}

/** What is known of a parameter whatever its value. That of a list is mostly of each element. */
export interface Description {
  name: string;
  label: string;
  group: string | null;
  doc: string;
  unit: string | null;
  kind: string;
  choices: { name: string; label: string; doc: string; isHidden: boolean }[];
  /** Of a map, or of a list within a list. */
  element: Description | null;
  min: number | null;
  max: number | null;
  softMin: number | null;
  softMax: number | null;
  condition: string | null;
  default: Constant;
  isList: boolean;
  /** Whether it is a list that always has the same length. */
  isFixed: boolean;
  isInput: boolean;
  isAnimatable: boolean;
}

export interface Param extends Description {
  address: Address;
  /** Whether its condition holds. */
  applies: boolean;
  isSet: boolean;
  /** Whether it is an entry of a map. */
  isEntry?: boolean;
  length: number;
  entries: Entry[];
}

export interface Entry {
  address: Address;
  /** For a struct or a map, how many parts it has. */
  value: Constant;
  link: Page | null;
  /** The fields of a struct or a variant, the entries of a map, or a list within a list. */
  params: Param[];
}

export interface Port {
  name: string;
  label: string;
  address: Address;
  kind: string;
  isInput: boolean;
  isSet: boolean;
  value: Constant;
  /** The index of the node that is wired to it, and which of its outputs. */
  source?: number | null;
  output?: string;
}

export interface TreeNode extends Summary {
  ports: Port[];
  outputs: string[];
  /** Whether it can be connected by itself, and not only by its outputs. */
  hasValue: boolean;
  hasError: boolean;
  layout: number;
}

export interface Candidate {
  name: string | null;
  type: string;
  category: string;
  origin: string;
  doc: string;
  /** Why it cannot be connected. */
  obstacle?: string | null;
}

export interface Addition extends Candidate {
  sort: "light" | "shape" | "camera" | "model" | "group" | "material" | "shader";
}

export interface Cost extends Omit<Summary, "address"> {
  address: Address | null;
  share: number;
  nanoseconds: number;
}

/** A light or a camera, in world space. */
export interface Marker extends Summary {
  at: number[] | null;
  rays: number[][];
  corners: number[][] | null;
  isInUse: boolean;
}

export interface Handles {
  address: Address;
  pivot: number[];
  isAtOrigin: boolean;
  axes: number[][];
  corners: number[][] | null;
}

export interface Guides {
  markers: Marker[];
  handles: Handles | null;
  shapes: number;
  lights: number;
  passes: string[];
}

export type Movement =
  { move: number[] } | { turn: { axis: number[]; degrees: number } } | { scale: number[] };

/** One of several numbers, and the others as far as the page knows them. */
export interface Part {
  index: number;
  numbers: (number | string)[];
}

export type Input = { constant: Constant } | { part: Part } | { block: string } | { new: string } | "fresh";

/** Edits that an earlier viewer left unsaved. */
export interface Offer {
  number: number;
  count: number;
  /** The first of them. */
  edits: string[];
  /** In seconds since 1970. */
  time: number | null;
}

export interface State {
  version: number;
  order: number;
  loads: number;
  file: string;
  /** False until the files have loaded once. */
  isOpen: boolean;
  isImported: boolean;
  isSaved: boolean;
  /** Whether a scene file has gone from the disk. */
  isMissing: boolean;
  hasPicture: boolean;
  offer: Offer | null;
  /** Why unsaved edits are not being kept on disk. */
  notKept: string | null;
  /** The first block that has an error. */
  culprit: Address | null;
  undo: string | null;
  redo: string | null;
  errors: string[];
  warnings: string[];
  dropped: string[];
  frame: number;
  isOrbiting: boolean;
  /** The stops that the scene is shown at, until the user changes them. */
  exposure: number;
  views: string[];
  pass: string | null;
  /** `null` if the program has no denoiser. */
  isDenoising: boolean | null;
  isProfiled: boolean;
}

export type Box = [number, number, number, number];

export interface Frame {
  version: number;
  order: number;
  /** Goes up with each change of the scene. */
  revision: number;
  /** From the world, column by column. A camera that bends lines has none. */
  toPicture: number[] | null;
  size: [number, number];
  region: Box | null;
  hasBackdrop: boolean;
  pictures: { size: [number, number]; region: Box }[];
  samples: number;
  mostSamples: number;
  seconds: number;
  isFinished: boolean;
  isDenoised: boolean;
  isAnimated: boolean;
  error: string | null;
  warnings: string[];
}

/** The controls for one value. */
export interface Field {
  elements: HTMLElement[];
  show(value: Constant): void;
}

/** Edits of one gesture, such as a drag, are undone together. */
export type Commit<T> = (value: T, gesture?: string) => void;
