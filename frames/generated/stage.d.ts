// Generated from the proxy's Rust types by `npm run generate`. Do not edit.

export interface paths {
    "/s/{token}/activity": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Returns how things stand now, for a page that holds no stream. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    /** @description The secret of a stage's or an embed's link. */
                    token: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["StageActivity"];
                    };
                };
                /** @description A failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ErrorBody"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/s/{token}/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Streams a Session's activity: an event at once, and one after each change. It ends when the link does. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    /** @description The secret of a stage's or an embed's link. */
                    token: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "text/event-stream": components["schemas"]["StageActivity"];
                    };
                };
                /** @description A failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ErrorBody"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/s/{token}/view": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Returns the branch that the player is on, as text. Each message's HTML is fetched when it comes into view. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    /** @description The secret of a stage's or an embed's link. */
                    token: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["StageView"];
                    };
                };
                /** @description A failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ErrorBody"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/s/{token}/content": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Returns the books, rules and scripts. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    /** @description The secret of a stage's or an embed's link. */
                    token: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["StoryContent"];
                    };
                };
                /** @description A failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ErrorBody"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/s/{token}/messages/{node}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Returns one message as sections of HTML, with its variables. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    /** @description The secret of a stage's or an embed's link. */
                    token: string;
                    /** @description The message's `node` in the view. */
                    node: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["DrawnMessage"];
                    };
                };
                /** @description A failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ErrorBody"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/s/{token}/map": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Returns the stretches that lead to the saves, and to the end of each of the newest branches. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    /** @description The secret of a stage's or an embed's link. */
                    token: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["MapStretch"][];
                    };
                };
                /** @description A failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ErrorBody"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/s/{token}/script": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Gets a script ready for its frame. Modules that are new to the Session get pinned. */
        post: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    /** @description The secret of a stage's or an embed's link. */
                    token: string;
                };
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["ScriptRequest"];
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["PreparedScript"];
                    };
                };
                /** @description A failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ErrorBody"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/s/{token}/generate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Streams the model's reply to a script's prompt, as JSON objects, one to a line. */
        post: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    /** @description The secret of a stage's or an embed's link. */
                    token: string;
                };
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["ScriptPrompt"];
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/x-ndjson": components["schemas"]["GeneratedLine"];
                    };
                };
                /** @description A failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ErrorBody"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/s/{token}/actions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Carries out one action. A move or a command goes on if the connection drops. */
        post: {
            parameters: {
                query?: {
                    /** @description Any number of the page's choosing, by which it can `rejoin` a move or a command. */
                    number?: number;
                };
                header?: never;
                path: {
                    /** @description The secret of a stage's or an embed's link. */
                    token: string;
                };
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["StageAction"];
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ActionResult"];
                    };
                };
                /** @description A failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ErrorBody"];
                    };
                };
            };
        };
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/e/{token}/message": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Returns the message that an embed's link shows. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    /** @description The secret of a stage's or an embed's link. */
                    token: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["EmbeddedMessage"];
                    };
                };
                /** @description A failure */
                default: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ErrorBody"];
                    };
                };
            };
        };
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** @description What an action has come to. Apart from `notices`, each member is only for the actions that it names. */
        ActionResult: {
            /** @description What the player should know of how it went, each as sanitised HTML. */
            notices: string[];
            /** @description For a move or a command: true if Stop has ended it, perhaps before it began. */
            stopped?: boolean;
            /** @description For `command`: its answer, as sanitised HTML. */
            html?: string;
            /** @description For `command`: a line for the input box. */
            suggestion?: string;
            /** @description For `evalTemplate` and `generate`: what was written. */
            text?: string;
            /** @description For `parseMessage`: the variables after the updates. */
            variables?: Record<string, unknown>;
            /** @description For `models`: their names. */
            models?: string[];
            /** @description For `redirected`: the origin that now waits for approval, if there is one. */
            origin?: string;
        };
        /** @description The origins that are approved for each class of file. */
        ApprovedOrigins: {
            script: string[];
            style: string[];
            font: string[];
            image: string[];
            media: string[];
            frame: string[];
            connect: string[];
        };
        /** @description An image inside a card's archive. */
        CardAsset: {
            /** @description `icon`, `background`, `emotion` or `expression`. */
            kind: string;
            name: string;
        };
        /** @description A message's role and text. */
        CardMessage: {
            role: components["schemas"]["Role"];
            text: string;
            /** @description For a greeting: every greeting of the card. */
            swipes?: string[];
            /** @description For a greeting: which of the `swipes` it is. */
            swipe?: number;
        };
        /** @description One script. Scripts' edits are stored in this form, so its serialised names never change. */
        CardScript: {
            /** @default  */
            id?: string;
            /** @default  */
            name?: string;
            /** @default false */
            enabled?: boolean;
            /** @default  */
            content?: string;
            /** @default  */
            info?: string;
            /** @default [] */
            buttons?: components["schemas"]["ScriptButton"][];
            /** @description The script's own initial variables. */
            data?: Record<string, unknown>;
        };
        /** @description A script's change to its Session's own copy of the content. */
        CastEdit: {
            book: {
                name: string;
                put: components["schemas"]["LoreEntry"][];
                delete: number[];
            };
        } | {
            rules: {
                owner: components["schemas"]["PieceOwner"];
                rules: components["schemas"]["RegexRule"][];
            };
        } | {
            scripts: {
                owner: components["schemas"]["PieceOwner"];
                scripts: components["schemas"]["CardScript"][];
            };
        };
        /** @description A message as the page shows it. */
        DrawnMessage: {
            sections: components["schemas"]["MessageSection"][];
            /** @description The built-in modules that its frontends import, by URL. */
            modules: {
                [key: string]: components["schemas"]["FrameModule"];
            };
            /** @description The message variables after it. */
            variables: Record<string, unknown>;
            /** @description What the model thought before it wrote it. */
            reasoning: string | null;
            /** @description Its text for the player to edit. A reply's update blocks are left out, since an edit keeps them. */
            editable: string;
        };
        /** @description One message's panels, and all that their frames may know. */
        EmbeddedMessage: {
            title: string;
            setting: components["schemas"]["StorySetting"];
            policy: components["schemas"]["FramePolicy"];
            sections: components["schemas"]["MessageSection"][];
            panel: components["schemas"]["GamePanel"] | null;
            /** @description The lines that are suggested after it. */
            choices: string[];
            /** @description The built-in modules that its frontends import, by URL. */
            modules: {
                [key: string]: components["schemas"]["FrameModule"];
            };
            variables: components["schemas"]["ScopedVariables"];
            message: components["schemas"]["CardMessage"];
            /** @description Its place in the story, from 0. */
            messageId: number;
        };
        /** @description The body of every answer that is an error. */
        ErrorBody: {
            error: components["schemas"]["ErrorDetail"];
        };
        /** @description What went wrong. */
        ErrorDetail: {
            /** @description The cause and the fix, in the language of `Accept-Language`. */
            message: string;
            type: string;
            /** @description The same in every language, for programs to match on. */
            code: string;
        };
        /** @description Code that a frame may import. */
        FrameModule: {
            source: string;
            isClassic: boolean;
        };
        /** @description The grants that the page makes a frame's Content Security Policy from. */
        FramePolicy: {
            /** @description Any HTTPS origin, and `eval`. */
            isCompatibilityMode: boolean;
            origins: components["schemas"]["ApprovedOrigins"];
        };
        /** @description Who wants to load which class of file. */
        FrameWish: {
            /** @description A script's key. None stands for the frontends. */
            script?: string | null;
            class: components["schemas"]["ResourceClass"];
        };
        /** @description A game state, laid out for a player. All its texts are untrusted. */
        GamePanel: {
            rows: components["schemas"]["PanelRow"][];
            /** @description What the last reply changed, each as in `Health 100 → 80`. */
            changes: string[];
        };
        /** @description One line of a reply that is streamed to a script. */
        GeneratedLine: {
            text: string;
        } | components["schemas"]["ErrorBody"];
        HistoryOverrides: {
            with_depth_entries?: boolean | null;
            author_note?: string | null;
            prompts?: components["schemas"]["ScriptMessage"][] | null;
        };
        /** @description What must hold, besides the keys, for an entry to be considered. */
        LoreConditions: {
            /** @default false */
            suppressed?: boolean;
            /**
             * @description Generation types; empty means all.
             * @default []
             */
            triggers?: string[];
            /** @default [] */
            character_names?: string[];
            /** @default [] */
            character_tags?: string[];
            /** @default false */
            excludes_characters?: boolean;
            /** @default null */
            greeting?: number | null;
            /** @default null */
            after_replies?: number | null;
            /** @default null */
            every_replies?: number | null;
            /** @default [] */
            additional_keys?: string[];
            /** @default [] */
            excluded_keys?: string[];
            /** @default false */
            yields_to_full_context?: boolean;
        };
        /** @description One piece of lore. Scripts' edits are stored in this form, so its serialised names never change. */
        LoreEntry: {
            /**
             * Format: int64
             * @default 0
             */
            uid?: number;
            /** @default  */
            title?: string;
            /** @default  */
            content?: string;
            /** @default true */
            enabled?: boolean;
            /** @default false */
            constant?: boolean;
            /**
             * @description Whether it also matches by meaning, where an embedding model is set.
             * @default false
             */
            vectorized?: boolean;
            /** @default [] */
            keys?: string[];
            /** @default [] */
            secondary_keys?: string[];
            /** @default and_any */
            logic?: components["schemas"]["LoreLogic"];
            /** @default null */
            case_sensitive?: boolean | null;
            /** @default null */
            whole_words?: boolean | null;
            /** @default null */
            scan_depth?: number | null;
            /** @default [] */
            scan_fields?: components["schemas"]["LoreScanField"][];
            /**
             * @default {
             *       "at": "before_character"
             *     }
             */
            position?: components["schemas"]["LorePosition"];
            /**
             * Format: double
             * @default 100
             */
            order?: number;
            /**
             * Format: double
             * @description Decides which entries stay when the budget is full. Unset, `order` does.
             * @default null
             */
            priority?: number | null;
            /** @default false */
            ignore_budget?: boolean;
            /**
             * Format: double
             * @description The chance that it is sent once it matches, in percent.
             * @default 100
             */
            probability?: number;
            /**
             * @default {
             *       "excluded": false,
             *       "prevents": false,
             *       "delay_level": 0
             *     }
             */
            recursion?: components["schemas"]["LoreRecursion"];
            /**
             * @default {
             *       "names": [],
             *       "overrides": false,
             *       "weight": 100,
             *       "scored": false
             *     }
             */
            group?: components["schemas"]["LoreGroup"];
            /**
             * @default {
             *       "sticky": 0,
             *       "cooldown": 0,
             *       "delay": 0
             *     }
             */
            timing?: components["schemas"]["LoreTiming"];
            /**
             * @default {
             *       "suppressed": false,
             *       "triggers": [],
             *       "character_names": [],
             *       "character_tags": [],
             *       "excludes_characters": false,
             *       "greeting": null,
             *       "after_replies": null,
             *       "every_replies": null,
             *       "additional_keys": [],
             *       "excluded_keys": [],
             *       "yields_to_full_context": false
             *     }
             */
            conditions?: components["schemas"]["LoreConditions"];
        };
        /** @description The inclusion groups of an entry. Of each group, only one entry is sent. */
        LoreGroup: {
            /** @default [] */
            names?: string[];
            /** @default false */
            overrides?: boolean;
            /**
             * Format: double
             * @default 100
             */
            weight?: number;
            /** @default false */
            scored?: boolean;
        };
        /**
         * @description What the secondary keys must do once a primary key matches.
         * @enum {string}
         */
        LoreLogic: "and_any" | "not_all" | "not_any" | "and_all";
        /** @description Where an entry's text goes in the prompt. */
        LorePosition: {
            /** @enum {string} */
            at: "before_character";
        } | {
            /** @enum {string} */
            at: "after_character";
        } | {
            /** @enum {string} */
            at: "before_description";
        } | {
            /** @enum {string} */
            at: "after_description";
        } | {
            /** @enum {string} */
            at: "personality";
        } | {
            /** @enum {string} */
            at: "scenario";
        } | {
            /** @enum {string} */
            at: "note_top";
        } | {
            /** @enum {string} */
            at: "note_bottom";
        } | {
            /** @enum {string} */
            at: "examples_top";
        } | {
            /** @enum {string} */
            at: "examples_bottom";
        } | {
            depth: number;
            role: components["schemas"]["Role"];
            /** @enum {string} */
            at: "depth";
        } | {
            name: string;
            /** @enum {string} */
            at: "outlet";
        };
        /** @description How an entry takes part when entries wake each other. */
        LoreRecursion: {
            /**
             * @description Other entries cannot wake this one.
             * @default false
             */
            excluded?: boolean;
            /**
             * @description This entry wakes no others.
             * @default false
             */
            prevents?: boolean;
            /**
             * @description Above 0, the entry waits for the recursive pass of this level.
             * @default 0
             */
            delay_level?: number;
        };
        /**
         * @description Text outside the chat that an entry asks to be matched against.
         * @enum {string}
         */
        LoreScanField: "persona" | "description" | "personality" | "depth_prompt" | "scenario" | "creator_notes";
        /** @description An entry's timed effects, counted in messages; 0 is off. */
        LoreTiming: {
            /** @default 0 */
            sticky?: number;
            /** @default 0 */
            cooldown?: number;
            /** @default 0 */
            delay?: number;
        };
        /** @description A run of messages with no fork and no save inside it. */
        MapStretch: {
            /** @description The place in the list of the one that it follows, which comes before it. */
            parent: number | null;
            /** @description Its last message, from which `goTo` goes on. */
            node: components["schemas"]["NodeId"];
            messages: number;
            /** @description How its first line of the player's begins. Empty if it has none. */
            firstLine: string;
            /** @description How its last message begins. */
            lastMessage: string;
            /** @description The names of the saves at its end. */
            saves: string[];
            /** @description Whether the player is at its end. */
            isCurrent: boolean;
        };
        /** @description A part of a displayed message, by how it must be shown. */
        MessageSection: {
            /** @description Markdown only, which is safe inside the page. */
            html: string;
            /** @enum {string} */
            kind: "prose";
        } | {
            /** @description Sanitised HTML. It may have styles of its own, so it needs a frame, but it has no scripts. */
            html: string;
            /** @enum {string} */
            kind: "styled";
        } | {
            /** @description A whole document, scripts and all, for an isolated frame. */
            html: string;
            /** @enum {string} */
            kind: "frontend";
        };
        /** @description A book's name and entries. */
        NamedBook: {
            name: string;
            entries: components["schemas"]["LoreEntry"][];
        };
        /**
         * Format: int32
         * @description A node's number within its Session, in order of creation, with gaps.
         */
        NodeId: number;
        /** @description A write to an object. Only the difference is applied, so a write that two pages both make counts once. */
        ObjectPatch: {
            before: unknown;
            after: unknown;
        };
        /** @description A regex rule, with its owner. */
        OwnedRule: {
            owner: components["schemas"]["PieceOwner"];
            rule: components["schemas"]["RegexRule"];
        };
        /** @description A script, with its piece id and its owner. */
        OwnedScript: {
            key: string;
            owner: components["schemas"]["PieceOwner"];
            script: components["schemas"]["CardScript"];
        };
        /** @description One entry of a list. */
        PanelItem: {
            name: string;
            /** @description It may be empty. */
            note: string;
            isChanged: boolean;
            isFinished: boolean;
        };
        /** @description One value or list. */
        PanelRow: {
            /** @description As `/rp set` and `/rp lock` take it. */
            path: string;
            label: string;
            form: components["schemas"]["RowForm"];
            /** @description Empty for a list. */
            text: string;
            /**
             * Format: double
             * @description For a bar: how full it is, from 0 to 1.
             */
            level: number;
            items: components["schemas"]["PanelItem"][];
            isChanged: boolean;
        };
        /**
         * @description What becomes of the macros in a rule's pattern.
         * @enum {string}
         */
        PatternMacros: "untouched" | "raw" | "escaped";
        /**
         * @description Whose rule or script something is. They run in this order.
         * @enum {string}
         */
        PieceOwner: "global" | "preset" | "character";
        /** @description A script that can start, or why it cannot. */
        PreparedScript: components["schemas"]["ReadyScript"] | {
            reason: string;
        };
        /** @description Texts that stand in for parts of the prompt, under Tavern Helper's names. An empty one leaves its part out. */
        PromptOverrides: {
            char_description?: string | null;
            char_personality?: string | null;
            scenario?: string | null;
            persona_description?: string | null;
            dialogue_examples?: string | null;
            world_info_before?: string | null;
            world_info_after?: string | null;
            chat_history?: components["schemas"]["HistoryOverrides"];
        };
        /** @description All that a script's frame starts with. */
        ReadyScript: {
            source: string;
            /** @description The view's may be those of code that has been overwritten since. */
            policy: components["schemas"]["FramePolicy"];
            /** @description Whether it is run as a classic script, and not as a module. */
            isClassic: boolean;
            /** @description All that it imports, by URL. */
            modules: {
                [key: string]: components["schemas"]["FrameModule"];
            };
            /** @description Its `localforage`. */
            storage: Record<string, unknown>;
            /** @description The `extension_settings` that it shares with its owner's other scripts. */
            settings: Record<string, unknown>;
        };
        /** @description A regex rule. Scripts' edits are stored in this form, so its serialised names never change. */
        RegexRule: {
            /** @default  */
            id?: string;
            /** @default  */
            name?: string;
            /** @default false */
            enabled?: boolean;
            /**
             * @description `/pattern/flags`, or a bare pattern.
             * @default
             */
            find?: string;
            /** @default  */
            replace?: string;
            /**
             * @description Removed from captures before they are inserted.
             * @default []
             */
            trims?: string[];
            /** @default [] */
            sources?: components["schemas"]["RuleSource"][];
            /**
             * @description With neither of these two flags, the rule rewrites a message once, as it is stored.
             * @default false
             */
            display?: boolean;
            /** @default false */
            prompt?: boolean;
            /** @default untouched */
            pattern_macros?: components["schemas"]["PatternMacros"];
            /** @default null */
            min_depth?: number | null;
            /** @default null */
            max_depth?: number | null;
        };
        /**
         * @description The kinds of file that are granted apart, as in a Content-Security-Policy.
         * @enum {string}
         */
        ResourceClass: "script" | "style" | "font" | "image" | "media" | "frame" | "connect";
        /**
         * @description Who changes a message's text.
         * @enum {string}
         */
        RewriteAuthor: "player" | "script";
        /**
         * @description Who speaks a message.
         * @enum {string}
         */
        Role: "system" | "user" | "assistant" | "tool";
        /**
         * @description How a row is drawn.
         * @enum {string}
         */
        RowForm: "heading" | "text" | "bar" | "list";
        /**
         * @description Whose text a rule applies to.
         * @enum {string}
         */
        RuleSource: "user" | "assistant" | "lore";
        /** @description The variables of every [`Scope`]. */
        ScopedVariables: {
            global: Record<string, unknown>;
            preset: Record<string, unknown>;
            character: Record<string, unknown>;
            chat: Record<string, unknown>;
            message: Record<string, unknown>;
            script: Record<string, unknown>;
        };
        /** @description A button that a script shows on the stage. */
        ScriptButton: {
            /** @default  */
            name?: string;
            /** @default false */
            visible?: boolean;
        };
        ScriptMessage: {
            role: components["schemas"]["Role"];
            content: string;
            has_macros?: boolean;
        };
        /** @description The story's own prompt with a script's changes, or else `messages` and nothing more. */
        ScriptPrompt: {
            /** @description A line of the player's, to add at the end. */
            input?: string | null;
            /** @description How many of the story's messages to keep. */
            history?: number | null;
            overrides?: components["schemas"]["PromptOverrides"];
            messages?: components["schemas"]["ScriptMessage"][] | null;
        };
        ScriptRequest: {
            /** @description The script's key in the view. */
            key: string;
        };
        /** @description One thing to do, as `{NAME: {…}}`. */
        StageAction: {
            /** @description Adds a message, and asks for no reply. */
            say: {
                role: components["schemas"]["Role"];
                text: string;
            };
        } | {
            /** @description Has the model answer the last message. */
            trigger: Record<string, unknown>;
        } | {
            /** @description Has the model go on, with no new line from the player. */
            goOn: Record<string, unknown>;
        } | {
            /** @description Has the model write the last reply anew. */
            regenerate: Record<string, unknown>;
        } | {
            /** @description Has the speakers of a group's last `round` speak again, from this part on. */
            regenerateFrom: {
                node: components["schemas"]["NodeId"];
            };
        } | {
            /** @description Has the model lengthen the last reply. */
            continue: Record<string, unknown>;
        } | {
            /** @description Ends the moves that are under way, whichever page made them. What the model has written so far is kept. */
            stop: Record<string, unknown>;
        } | {
            /** @description Waits for the move that was sent with this number, and gives its answer once more. */
            rejoin: {
                /** Format: int32 */
                number: number;
            };
        } | {
            /** @description Puts another of the last reply's versions in its place. */
            swipe: {
                node: components["schemas"]["NodeId"];
            };
        } | {
            /** @description Deletes the last message, and what it did to the state. */
            takeBack: {
                node: components["schemas"]["NodeId"];
            };
        } | {
            /** @description Goes on from any message of the Session, such as the end of a stretch on the map. */
            goTo: {
                node: components["schemas"]["NodeId"];
            };
        } | {
            /** @description Begins the story again from a greeting, counted from 0. */
            chooseGreeting: {
                index: number;
            };
        } | {
            /** @description Opens a story that has never had a message with the first greeting. Any other stays as it is. */
            greet: Record<string, unknown>;
        } | {
            /** @description Runs a line that begins with `/rp`. */
            command: {
                text: string;
            };
        } | {
            /** @description Writes variables, at a message or else at the head. */
            variables: components["schemas"]["ObjectPatch"] & {
                scope: components["schemas"]["VariableScope"];
                node?: components["schemas"]["NodeId"] | null;
            };
        } | {
            /** @description Gives a message another text or, with none, deletes it. */
            rewrite: {
                node: components["schemas"]["NodeId"];
                text?: string | null;
                by?: components["schemas"]["RewriteAuthor"];
            };
        } | {
            /** @description Keeps a message from the model. */
            hide: {
                node: components["schemas"]["NodeId"];
            };
        } | {
            /** @description Lets the model read a hidden message again. */
            unhide: {
                node: components["schemas"]["NodeId"];
            };
        } | {
            /** @description Changes the Session's own copy of a book, its rules or its scripts. */
            edit: components["schemas"]["CastEdit"];
        } | {
            /** @description Applies the updates in a text to these variables, and stores nothing. */
            parseMessage: {
                text: string;
                variables: Record<string, unknown>;
            };
        } | {
            /** @description Runs an EJS template. */
            evalTemplate: {
                text: string;
                data?: Record<string, unknown>;
            };
        } | {
            /** @description Has the model answer a script's prompt. */
            generate: components["schemas"]["ScriptPrompt"];
        } | {
            /** @description Lists the models of the story's provider. */
            models: Record<string, unknown>;
        } | {
            /** @description Has the console offer a grant for an origin. */
            blocked: components["schemas"]["FrameWish"] & {
                origin: string;
            };
        } | {
            /** @description Has the console offer a grant for the origin that an approved address leads to. */
            redirected: components["schemas"]["FrameWish"] & {
                url: string;
            };
        } | {
            /** @description Writes to a script's storage. */
            store: components["schemas"]["StorageWrite"];
        };
        /** @description How a Session stands. */
        StageActivity: {
            /** @description Changes whenever the view does. */
            version: string;
            draft: components["schemas"]["StageDraft"] | null;
        };
        /** @description A reply that is being written. */
        StageDraft: {
            /** @description What the view will list it as. */
            node: components["schemas"]["NodeId"];
            /** @description Its text so far. */
            reply: string;
            /** @description What the model has thought so far. */
            reasoning: string;
            /** @description Whether `reply` and `reasoning` hold only what follows those of the stream's last event. */
            isIncrement: boolean;
            /** @description In a group, whose part it is. */
            speaker: string | null;
            /** @description Whether it lengthens the last message. */
            isContinuation: boolean;
            /** @description Whether the stage asked for it, and so can stop it. */
            isOnStage: boolean;
        };
        /** @description The branch that the player is on. */
        StageView: {
            title: string;
            setting: components["schemas"]["StorySetting"];
            /** @description Changes whenever the content does. */
            cast: string;
            hasPortrait: boolean;
            /** @description Empty unless it is a group. */
            members: components["schemas"]["StagedMember"][];
            /** @description Each is among the `images`, under its index. */
            assets: components["schemas"]["CardAsset"][];
            /** @description What frontends may load. */
            policy: components["schemas"]["FramePolicy"];
            variables: components["schemas"]["ScopedVariables"];
            game: components["schemas"]["StagedGame"];
            messages: components["schemas"]["StagedMessage"][];
            /** @description The replies at the story's end that answer one request: in a group, one for each speaker. */
            round: components["schemas"]["NodeId"][];
            /** @description Those that are enabled. */
            scripts: components["schemas"]["StagedScript"][];
        };
        /** @description The game at the head. */
        StagedGame: {
            /** @description The name of what is tracked, which is `own` for a schema. */
            tracker: string;
            /** @description The names that `/rp track` takes in this story. */
            trackers: string[];
            /**
             * Format: int32
             * @description How many lines are suggested after a reply.
             */
            choiceCount: number;
            /** @description Those that follow the last message. */
            choices: string[];
            panel: components["schemas"]["GamePanel"] | null;
            /** @description The paths of the values that no reply changes. */
            locks: string[];
        };
        /** @description A member of a group. */
        StagedMember: {
            name: string;
            isMuted: boolean;
            /** @description Which of the `images` shows them. */
            portrait: string | null;
        };
        /** @description A message as text, with what the stage knows of it. */
        StagedMessage: components["schemas"]["CardMessage"] & {
            node: components["schemas"]["NodeId"];
            /** @description Who says it. */
            name: string;
            /** @description Which of the `images` shows them. */
            portrait?: string;
            isUnfinished: boolean;
            /** @description Whether the player has rewritten it on the stage. */
            isEdited: boolean;
            /** @description Whether the model does not read it. */
            isHidden: boolean;
            /** @description Whether it was the player who hid it. */
            canUnhide: boolean;
            /** @description For the last few messages: the message variables after it. */
            variables?: Record<string, unknown>;
            /** @description For the last reply: its swipes, oldest first. */
            versions?: components["schemas"]["NodeId"][];
            /** @description Which of the `versions` it is. */
            version?: number;
        };
        /** @description A script that the page is to run. */
        StagedScript: {
            key: string;
            name: string;
            buttons: components["schemas"]["ScriptButton"][];
            policy: components["schemas"]["FramePolicy"];
            /** @description Changes whenever its code does. */
            version: string;
        };
        /** @description A script's write to its `localforage`, or to the `extension_settings` that it shares with its owner's other scripts. */
        StorageWrite: components["schemas"]["ObjectPatch"] & {
            script: string;
            shared: boolean;
        };
        /** @description The books, rules and scripts, as the card API reads them. */
        StoryContent: {
            books: components["schemas"]["NamedBook"][];
            rules: components["schemas"]["OwnedRule"][];
            scripts: components["schemas"]["OwnedScript"][];
        };
        /** @description The names that the card API needs. */
        StorySetting: {
            character: string;
            user: string;
            primaryBook: string | null;
        };
        /**
         * @description What a variable belongs to.
         * @enum {string}
         */
        VariableScope: "global" | "preset" | "character" | "chat" | "message" | "script";
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export type operations = Record<string, never>;
