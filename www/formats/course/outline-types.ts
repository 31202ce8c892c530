// What is known of a chapter before its slides are loaded.

export interface Slide {
  id: string;
  title: string;
  seconds: number;
}

export interface ChapterOutline<S extends Slide = Slide> {
  id: string;
  title: string;
  summary: string;
  slides: S[];
}
