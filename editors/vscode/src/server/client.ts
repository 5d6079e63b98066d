// The language client for one run of the server.
import * as vscode from "vscode";
import {
  CallHierarchyPrepareRequest,
  CloseAction,
  CodeLensRequest,
  ErrorAction,
  type InitializeParams,
  InlayHintRequest,
  LanguageClient,
  type LanguageClientOptions,
} from "vscode-languageclient/node";
import type { Settings } from "../settings.ts";
import type { ServerProcess } from "./process.ts";

export class Client extends LanguageClient {
  constructor(child: ServerProcess, settings: Settings, log: vscode.LogOutputChannel) {
    super("hotlens", "hotlens", () => Promise.resolve(child), options(settings, log));
  }

  /** Logs only: the library would otherwise report one crash in several notifications. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = {
      hotlens: { inlinedLenses: true, assemblyLenses: true, showsMessages: true },
    };
  }

  /** VS Code asks one provider for a call hierarchy, so ours would displace the language's own. */
  override registerFeature(feature: Parameters<LanguageClient["registerFeature"]>[0]): void {
    if (
      !("registrationType" in feature) ||
      feature.registrationType.method !== CallHierarchyPrepareRequest.method
    ) {
      super.registerFeature(feature);
    }
  }

  /** Makes the editor ask again for the lenses and hints on screen. */
  refreshAnnotations(): void {
    for (const { document } of vscode.window.visibleTextEditors) {
      this.getFeature(CodeLensRequest.method).getProvider(document)?.onDidChangeCodeLensEmitter.fire();
      this.getFeature(InlayHintRequest.method).getProvider(document)?.onDidChangeInlayHints.fire();
    }
  }
}

function options(settings: Settings, log: vscode.LogOutputChannel): LanguageClientOptions {
  return {
    // Debug info can name a file of any language, and a profile can have any name.
    documentSelector: [{ scheme: "file" }],
    outputChannel: log,
    initializationOptions: () => ({ selections: settings.savedChoices }),
    initializationFailedHandler: () => false,
    errorHandler: {
      error: () => ({ action: ErrorAction.Continue }),
      closed: () => ({ action: CloseAction.DoNotRestart }),
    },
    middleware: {
      workspace: {
        configuration: ({ items }) =>
          items.map(({ scopeUri }) => settings.forServer(scopeUri ? vscode.Uri.parse(scopeUri) : undefined)),
      },
      provideCodeLenses: (document, token, next) => (settings.shown ? next(document, token) : []),
      provideInlayHints: (document, range, token, next) =>
        settings.shown && settings.usesInlayHints(document.uri) ? next(document, range, token) : [],
    },
  };
}
