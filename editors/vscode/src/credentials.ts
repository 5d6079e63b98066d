// The credentials of profile servers, in the editor's secret store. They reach hotlens in its
// environment, and not in a message, since a setting can have every message written to the log.
import * as vscode from "vscode";

interface Secrets {
  token?: string;
  user?: string;
  password?: string;
  tenant?: string;
}

const originKey = "profile server";
const secretKey = (origin: string) => `credentials for ${origin}`;

/** A workspace has the credentials of one server: the last that the user connected it to and signed in to. */
export class Credentials {
  constructor(
    private readonly secrets: vscode.SecretStorage,
    private readonly workspaceState: vscode.Memento,
  ) {}

  /** The scheme, host and port of that server. */
  get origin(): string | undefined {
    return this.workspaceState.get(originKey);
  }

  async environment(): Promise<NodeJS.ProcessEnv> {
    const origin = this.origin;
    const stored = origin && (await this.stored(origin));
    if (!stored) {
      return {};
    }
    // Each is set, so that none is inherited that was meant for another server.
    const { token = "", user = "", password = "", tenant = "" } = JSON.parse(stored) as Secrets;
    return {
      HOTLENS_SERVER: origin,
      HOTLENS_SERVER_TOKEN: token,
      HOTLENS_SERVER_USER: user,
      HOTLENS_SERVER_PASSWORD: password,
      HOTLENS_SERVER_TENANT: tenant,
    };
  }

  /** Switches to the stored credentials of a server, and says whether that changed the environment. */
  async switchTo(origin: string): Promise<boolean> {
    if (origin === this.origin || !(await this.stored(origin))) {
      return false;
    }
    await this.workspaceState.update(originKey, origin);
    return true;
  }

  /** Asks for a server's credentials, stores them and switches to them. Gives false if the user backs out. */
  async signIn(origin: string, isRetry: boolean): Promise<boolean> {
    const secrets = await askForSecrets(origin, isRetry);
    if (secrets) {
      await this.secrets.store(secretKey(origin), JSON.stringify(secrets));
      await this.workspaceState.update(originKey, origin);
    }
    return secrets !== undefined;
  }

  async signOut(origin: string): Promise<void> {
    await this.secrets.delete(secretKey(origin));
    await this.workspaceState.update(originKey, undefined);
  }

  /** A locked keyring must not keep hotlens from starting. The profile server's refusal says what to do. */
  private stored(origin: string): Thenable<string | undefined> {
    return this.secrets.get(secretKey(origin)).then(undefined, () => undefined);
  }
}

const prompts: Record<keyof Secrets, string> = {
  token: "The bearer token",
  user: "The user name",
  password: "The password, or access token",
  tenant: "The tenant (X-Scope-OrgID), or nothing if the server has only one",
};

const methods: { label: string; asks: (keyof Secrets)[] }[] = [
  { label: "Token", asks: ["token", "tenant"] },
  { label: "User and Password", asks: ["user", "password", "tenant"] },
  { label: "Tenant Only", asks: ["tenant"] },
];

async function askForSecrets(origin: string, isRetry: boolean): Promise<Secrets | undefined> {
  // The user may have to fetch a token from another window.
  const box = {
    title: `Sign in to ${origin}${origin.startsWith("http:") ? " (not encrypted)" : ""}`,
    ignoreFocusOut: true,
  };
  const placeHolder = isRetry ? "The server refused those credentials" : "The server asks for credentials";
  const method = await vscode.window.showQuickPick(methods, { ...box, placeHolder });
  const secrets: Secrets = {};
  for (const key of method?.asks ?? []) {
    const password = key === "token" || key === "password";
    secrets[key] = await vscode.window.showInputBox({ ...box, prompt: prompts[key], password });
    if (secrets[key] === undefined) {
      return undefined;
    }
  }
  return method && secrets;
}
