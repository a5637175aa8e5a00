// The calls about mirrors and phones. They add to the table in ../calls.d.ts.

interface Mirror {
  /** As a `target`. */
  file: string;
  /** Empty for the whole vault, and null if it is gone. */
  folder: string | null;
  items: number;
  suspended: boolean;
  behind: boolean;
  /** For another device of the vault to sync. */
  waiting: boolean;
  lastChanged: string | null;
  /** Why it is not in step. */
  problems: string[];
}

interface MirrorReport {
  remote: string;
  ok: boolean;
  changed: number;
  written: boolean;
  conflicts: string[];
  failed: string[];
}

/** What opens a mirror's file. With no `filePassword`, one is generated where a new one is due. */
type MirrorKey = { filePassword?: string; keyFile?: string };

/** It has a `password` if one was generated. */
type MirrorOutcome = { report: MirrorReport; password: string | null; notices: string[] };

/** `password` is the vault's. */
type AtMirror = { target: string; password: string };

/** What has been in a mirror's file. `more` counts what is locked, purged or in the file alone. */
type Seen = { ids: string[]; more: number };

interface Calls {
  mirrors: { takes: Nothing; gives: Mirror[] };
  /** The warning is for a vault that may be hidden. */
  lookForMirror: { takes: AtMirror; gives: { isThere: boolean; warning: string | null } };
  /** With `whole`, all of the vault may go into a file that another vault keeps. */
  addMirror: {
    takes: AtMirror & Below & MirrorKey & { whole?: boolean };
    gives: MirrorOutcome & { mirror: Mirror };
  };
  mirrorPassword: { takes: AtMirror; gives: string };
  /** It is `followed` if the file had that password already. With `onlyFollow`, no other is taken. */
  setMirrorPassword: {
    takes: AtMirror & MirrorKey & { onlyFollow?: boolean };
    gives: MirrorOutcome & { followed: boolean };
  };
  seenInMirror: { takes: { target: string }; gives: Seen };
  stopWaiting: {
    takes: { target: string; putBack: boolean };
    gives: { report: MirrorReport; notices: string[] };
  };
  removeMirror: { takes: { target: string }; gives: { keptElsewhere: boolean } };
}

interface PairedPhone {
  id: string;
  name: string;
  grants: ("add" | "pictures" | "items")[];
  /** Where it sends to. */
  folder: string;
  folderLocked: boolean;
  paired: string;
}

/** Where, and as what, phones are served. */
interface PhoneSite {
  /** As `ADDRESS:PORT`. */
  listen: string;
  name: string;
  expires: string;
  /** Of Coffer's authority. Null with a certificate of the person's own. */
  fingerprint: string | null;
}

/** Every phone may add. */
type PhoneGrants = { pictures: boolean; items: boolean };

/** The paths of a certificate of the person's own and of its key, or else perhaps a new one of Coffer's. */
type CertificateChoice = { chain?: string; key?: string; renew?: boolean };

type Invitation =
  | { state: "open" | "over" }
  | { state: "claimed"; name: string; comparison: string };

interface Calls {
  /** The site is null while phones are off. The trouble is why they are not being served. */
  phones: {
    takes: Nothing;
    gives: { site: PhoneSite | null; phones: PairedPhone[]; trouble: string | null };
  };
  /** Each `name` is what phones would call this computer at that address. */
  phoneAddresses: {
    takes: Nothing;
    gives: { offered: { address: string; interface: string; name: string }[]; port: number };
  };
  /** What is left out stays as it is. */
  setPhoneSite: {
    takes: CertificateChoice & { listen?: string; name?: string };
    gives: { site: PhoneSite; hasNewAuthority: boolean };
  };
  /** This and `invitePhone` give the lines of a QR code. */
  phoneSiteCode: { takes: Nothing; gives: string[] };
  invitePhone: { takes: PhoneGrants & Proof & { folder?: string }; gives: string[] };
  invitation: { takes: Nothing; gives: Invitation };
  confirmPhone: { takes: { comparison: string }; gives: PairedPhone };
  cancelInvitation: { takes: Nothing; gives: null };
  allowPhone: { takes: PhoneGrants & MaybeProof & { phone: string }; gives: PairedPhone };
  revokePhone: { takes: { phone: string }; gives: null };
  turnPhonesOff: { takes: Nothing; gives: null };
}

interface Downloads {
  authority: { takes: { profile?: boolean } };
}
