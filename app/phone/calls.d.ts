// All that a phone's page can ask of its server, which has it in Sources/CofferPhone.

type Grant = "add" | "pictures" | "items";

interface Paired {
  state: "paired";
  name: string;
  computer: string;
  grants: Grant[];
  /** Where it sends to. */
  folder: string;
  /** It changes when what the phone may see does. */
  stamp: string;
}

type Waiting = { state: "waiting"; comparison: string };

/** A phone cannot tell a locked vault from a computer that is off: both are `away`. */
type Standing = Paired | Waiting | { state: "away" } | { state: "unpaired" };

interface PhoneRow {
  id: string;
  title: string;
  folder: string;
  type: string;
  subtitle: string | null;
  favorite: boolean;
}

/** What `call` takes. The calls.d.ts of each folder adds to it. */
interface PhoneCalls {
  pair: { takes: { code: string; name: string }; gives: { comparison: string } };
  state: { takes: Nothing; gives: Paired | Waiting };
  timeline: { takes: TileRange & { favorites?: boolean }; gives: TilePage };
  preview: { takes: One; gives: null };
  prepareCopy: { takes: One & { attachment?: string }; gives: PreparedCopy | null };
  items: {
    takes: { query: string; from: number; count: number };
    gives: { count: number; rows: PhoneRow[] };
  };
  item: { takes: One & { reveal?: boolean }; gives: Revision };
  code: { takes: One; gives: { code: string; secondsLeft: number; period: number } };
}

type PhoneCaller = <Name extends keyof PhoneCalls, Given extends Arguments>(
  name: Name,
  values?: Only<Given, PhoneCalls[Name]["takes"]>,
  options?: { signal?: AbortSignal },
) => Promise<PhoneCalls[Name]["gives"]>;
