// Generated from the proxy's Rust types by `npm run generate`. Do not edit.

export interface paths {
    "/library": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the items, newest first. */
        get: {
            parameters: {
                query?: {
                    /** @description Words in the id, name, creator, tags or file name. */
                    q?: string;
                    kind?: components["schemas"]["ItemKind"];
                    /** @description Only the chats of this profile. */
                    profile?: string;
                    sort?: "newest" | "name";
                    /** @description How many to pass over. */
                    offset?: number;
                    /** @description Without it, all are given. */
                    limit?: number;
                    /** @description For the admin: the player whose library to list */
                    player?: string;
                };
                header?: never;
                path?: never;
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
                        "application/json": components["schemas"]["LibraryListing"];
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
        /**
         * Adds one file, sent as raw bytes or as a form, or fetched from `url`. Its kind is read from its content.
         * @description The host may also send a SillyTavern backup or an export of up to 4 GiB, and gets the import's report.
         */
        post: {
            parameters: {
                query?: {
                    /** @description The name of the file. Less its folders and its extension, it names content that has no name of its own. */
                    filename?: string;
                    /** @description What to call the item, whatever its file says. */
                    name?: string;
                    /** @description Refuses a card that departs from its specification. */
                    strict?: boolean;
                    /** @description Makes an item even if another has the same bytes. */
                    new?: boolean;
                    /** @description Makes the file a revision of the item of its kind and name, if there is one. */
                    replace?: boolean;
                    /** @description The HTTPS address of a file to fetch, in place of a body. */
                    url?: string;
                    /** @description Whose folder to take from a backup that has several. */
                    user?: string;
                };
                header?: never;
                path?: never;
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": unknown;
                    "application/octet-stream": unknown;
                    "multipart/form-data": unknown;
                };
            };
            responses: {
                /** @description Nothing was added */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["UploadResult"];
                    };
                };
                /** @description Something was added */
                201: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["UploadResult"];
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
    "/library/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Shows an item. */
        get: {
            parameters: {
                query?: {
                    /** @description For the admin: the player whose item it is */
                    player?: string;
                };
                header?: never;
                path: {
                    id: string;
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
                        "application/json": components["schemas"]["LibraryItemInFull"];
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
        /** Saves a document, or any file of the same kind, as a new revision. JSON keeps a card's pictures. */
        put: {
            parameters: {
                query?: {
                    /** @description Renames it. A regex pack or a preset has no name in its document. */
                    name?: string;
                };
                header?: {
                    /** @description Gives 412 if someone else has saved since */
                    "If-Match"?: string | null;
                };
                path: {
                    id: string;
                };
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": unknown;
                    "application/octet-stream": unknown;
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        ETag?: string;
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["LibraryItem"];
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
        post?: never;
        /**
         * Deletes an item with its revisions, and takes it out of the profiles and the defaults.
         * @description A card's own profile goes too, unless it was edited. Profiles that still name the card wait for it to come back, or
         *     for another. Sessions keep working.
         */
        delete: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    id: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description No Content */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content?: never;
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
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/library/{id}/entries": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the lore of a book, or the lore that a card plays. */
        get: {
            parameters: {
                query?: {
                    /** @description How many to pass over. */
                    offset?: number;
                    /** @description 100 by default, and 1,000 at most. */
                    limit?: number;
                };
                header?: never;
                path: {
                    id: string;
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
                        "application/json": {
                            /** @description Always `list`. */
                            object: string;
                            data: {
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
                            }[];
                        };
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
    "/link": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives the book that a link with this name would lead to. */
        get: {
            parameters: {
                query: {
                    /** @description As a card or a persona has it. */
                    name: string;
                };
                header?: never;
                path?: never;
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
                        "application/json": components["schemas"]["FollowedLink"];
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
    "/library/{id}/original": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives the bytes of the current revision, unchanged. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    id: string;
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
                        "application/octet-stream": unknown;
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
    "/library/{id}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives an item as a file for another program. Fields that we do not know are kept, and a card has the lore that it plays. */
        get: {
            parameters: {
                query: {
                    /** @description Any item can be given as `json`. The others are for cards. */
                    format: "json" | "v2" | "v3" | "png" | "charx";
                };
                header?: never;
                path: {
                    id: string;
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
                        "application/octet-stream": unknown;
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
    "/library/{id}/portrait": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives a card's portrait. */
        get: {
            parameters: {
                query?: {
                    /** @description Asks for it no wider than this: as a JPEG or, if it is transparent, a PNG. */
                    width?: number;
                };
                header?: never;
                path: {
                    id: string;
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
                        "image/*": unknown;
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
        /** Saves a card with another portrait: a PNG, JPEG, WebP or GIF of up to 16 MiB. */
        put: {
            parameters: {
                query?: never;
                header?: {
                    /** @description Gives 412 if someone else has saved since */
                    "If-Match"?: string | null;
                };
                path: {
                    id: string;
                };
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "image/*": unknown;
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        ETag?: string;
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["LibraryItem"];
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
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/samples": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Adds the sample cards, and lists them. */
        post: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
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
                        "application/json": {
                            /** @description Always `list`. */
                            object: string;
                            data: (components["schemas"]["LibraryItem"] & {
                                outcome: components["schemas"]["ImportOutcome"];
                                /** @description What this import did besides, or left undone. */
                                notes: string[];
                                /** @description The further things that the file held. */
                                also?: components["schemas"]["UploadedItem"][];
                            })[];
                        };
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
    "/templates/{kind}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives an empty document. To make a new item, fill it in and send it to `POST /library?new=true`. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    kind: components["schemas"]["ItemKind"];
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
                        "application/json": unknown;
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
    "/library/{id}/document": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives an item as editable JSON, in SillyTavern's format. */
        get: {
            parameters: {
                query?: {
                    /** @description An earlier revision, to compare. */
                    revision?: number;
                };
                header?: never;
                path: {
                    id: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        /** @description For a save's `If-Match` */
                        ETag?: string;
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": unknown;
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
    "/library/{id}/revisions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists an item's revisions, newest first. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    id: string;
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
                        "application/json": {
                            /** @description Always `list`. */
                            object: string;
                            data: (components["schemas"]["ItemReport"] & {
                                /** @description A card also becomes a profile of this name. */
                                id: string;
                                kind: components["schemas"]["ItemKind"];
                                name: string;
                                /**
                                 * Format: int32
                                 * @description Counted from 1.
                                 */
                                revision: number;
                                /** @description The BLAKE3 hash of its file, in hex. */
                                hash: string;
                                creator: string;
                                tags: string[];
                                has_portrait: boolean;
                                filename: string;
                                container: components["schemas"]["FileContainer"];
                                /** @description The size of its file. */
                                bytes: number;
                                /** Format: int64 */
                                added_ms: number;
                                /** Format: int64 */
                                saved_ms: number;
                                cause: components["schemas"]["RevisionCause"];
                                /** @description How many lore entries a book has, or a card plays. */
                                entries?: number;
                                /** @description The book that its link leads to. A card plays that in place of the lore inside it. */
                                linked_book?: components["schemas"]["LinkedBook"];
                                /** @description How many rules a regex pack has. */
                                rules?: number;
                                /** @description How many messages a chat has. */
                                messages?: number;
                                /** @description True if it is the host's, and a player is reading it. */
                                shared?: boolean;
                                /** @description The profile that an imported chat belongs to. */
                                profile?: string;
                            })[];
                        };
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
    "/library/{id}/revisions/{revision}/restore": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Saves an earlier revision again as the newest. */
        post: {
            parameters: {
                query?: never;
                header?: {
                    /** @description Gives 412 if someone else has saved since */
                    "If-Match"?: string | null;
                };
                path: {
                    id: string;
                    revision: number;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        ETag?: string;
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["LibraryItem"];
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
    "/library/{id}/deletion": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Tells what deleting an item would do besides. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    id: string;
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
                        "application/json": components["schemas"]["DeletionEffects"];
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
    "/library/{id}/grants": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists what an item was seen to want from other sites, or has asked for while running. */
        get: {
            parameters: {
                query?: {
                    /** @description For the admin: the player whose item it is */
                    player?: string;
                };
                header?: never;
                path: {
                    id: string;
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
                        "application/json": components["schemas"]["ItemGrants"];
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
        /** Approves or withdraws grants, and gives all of them as they are then. */
        patch: {
            parameters: {
                query?: {
                    /** @description The player whose item it is */
                    player?: string;
                };
                header?: never;
                path: {
                    id: string;
                };
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["GrantDecisions"];
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ItemGrants"];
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
        trace?: never;
    };
    "/check": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Checks a file or a document as an import would, and stores nothing. */
        post: {
            parameters: {
                query?: {
                    /** @description Names content that has no name of its own. */
                    filename?: string;
                };
                header?: never;
                path?: never;
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": unknown;
                    "application/octet-stream": unknown;
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["FileCheck"];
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
    "/trial": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Plays a first turn under a profile that uses `item`, with `document` in that item's place.
         * @description It stores nothing and calls no model.
         */
        post: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["DocumentTrial"];
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["TrialResult"];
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
    "/trial/rule": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Runs one regex rule on a text. */
        post: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["RuleTrial"];
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["RuleTrialResult"];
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
    "/profiles": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists profiles, by name. */
        get: {
            parameters: {
                query?: {
                    /** @description Words that must all be in its name or its card's. */
                    q?: string;
                    /** @description The library id of its card. */
                    card?: string;
                    /** @description How many to pass over. */
                    offset?: number;
                    /** @description Unset, all are given. */
                    limit?: number;
                    /** @description Whether each gets `items`. */
                    items?: boolean;
                    /** @description For the admin: the name of the player whose things these are. */
                    player?: string;
                };
                header?: never;
                path?: never;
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
                        "application/json": components["schemas"]["ProfileList"];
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
    "/profiles/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives a profile with all that it inherits, and an `ETag`. */
        get: {
            parameters: {
                query?: {
                    /** @description For the admin: the name of the player whose things these are. */
                    player?: string;
                };
                header?: never;
                path: {
                    name: string;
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
                        "application/json": components["schemas"]["NamedProfile"];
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
        /**
         * Makes or replaces a profile. A player who saves one of the host's gets their own, which hides that.
         * @description With `own`, it stores the fields named there and any that differ from the inherited value. Without `own`, it
         *     stores every field that is not null. A new name that differs from another profile's only by case gets 409.
         */
        put: {
            parameters: {
                query?: never;
                header?: {
                    /** @description The `ETag` that was read. 412 if it is stale. */
                    "if-match"?: string | null;
                    /** @description `*` gives 412 if the profile exists. */
                    "if-none-match"?: string | null;
                };
                path: {
                    name: string;
                };
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["ProfileForm"];
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["NamedProfile"];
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
        post?: never;
        /** Deletes a profile. Its Sessions stay, with the files that they pinned. */
        delete: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    name: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description No Content */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content?: never;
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
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/defaults": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives what every profile inherits, and an `ETag`. */
        get: {
            parameters: {
                query?: {
                    /** @description For the admin: the name of the player whose things these are. */
                    player?: string;
                };
                header?: never;
                path?: never;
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
                        "application/json": components["schemas"]["ResolvedProfile"];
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
        /** Replaces the defaults. They have a profile's fields less `card` and `members`, and a player's only `persona`. */
        put: {
            parameters: {
                query?: never;
                header?: {
                    /** @description The `ETag` that was read. 412 if it is stale. */
                    "if-match"?: string | null;
                };
                path?: never;
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["ProfileForm"];
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ResolvedProfile"];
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
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/sessions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists Sessions, most recently used first. */
        get: {
            parameters: {
                query?: {
                    /** @description Words that must all be somewhere in its messages, its title or the names on its row, in any case. */
                    q?: string;
                    /** @description Only those that were last played under this profile. */
                    profile?: string;
                    /** @description How many to pass over. */
                    offset?: number;
                    /** @description 100 by default, and 1,000 at most. */
                    limit?: number;
                };
                header?: never;
                path?: never;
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
                        "application/json": {
                            /** @description Always `list`. */
                            object: string;
                            data: {
                                id: components["schemas"]["SessionId"];
                                profile: string;
                                player: string | null;
                                title: string | null;
                                /** @description The names of the cards that it plays: several for a group. With no card, the name that the client gives, if any. */
                                characters: string[];
                                stage_url: string;
                                /** Format: int64 */
                                made_ms: number;
                                /** Format: int64 */
                                used_ms: number;
                                /** @description How its newest message begins. */
                                preview: string;
                                found: components["schemas"]["SearchHit"] | null;
                            }[];
                        };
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
        /** Begins a Session to be played on the stage. */
        post: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["SessionRequest"];
                };
            };
            responses: {
                /** @description Created */
                201: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["NewSession"];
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
    "/sessions/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives every node and turn of a Session. For a long story, use the routes that give parts. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    /** @description The Session's id. */
                    id: string;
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
                        "application/json": components["schemas"]["SessionTree"];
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
        /** Erases a Session, with all its branches. */
        delete: {
            parameters: {
                query?: {
                    /** @description The summary's `message_count` as the caller last saw it. If the Session has more by now, it stays: 409. */
                    message_count?: number;
                };
                header?: never;
                path: {
                    /** @description The Session's id. */
                    id: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description No Content */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content?: never;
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
        options?: never;
        head?: never;
        /** Gives a Session a title. */
        patch: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    /** @description The Session's id. */
                    id: string;
                };
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["TitleRequest"];
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["SessionTitle"];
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
        trace?: never;
    };
    "/sessions/{id}/summary": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Sums a Session up. It is cheap to ask again, to learn whether the Session has changed. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    /** @description The Session's id. */
                    id: string;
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
                        "application/json": components["schemas"]["SessionSummary"];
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
    "/sessions/{id}/portrait": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives a character's portrait as the story has it, also if the card has left the library. */
        get: {
            parameters: {
                query?: {
                    /** @description A place among its `characters`, counted from 0, which is the default. */
                    member?: number;
                    /** @description The most pixels across. Unset is the picture as it is. */
                    width?: number;
                };
                header?: never;
                path: {
                    /** @description The Session's id. */
                    id: string;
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
                        "image/*": string;
                    };
                };
                /** @description The character has none */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content?: never;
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
    "/sessions/{id}/messages": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives some messages of one branch. With no `offset` they are those around `through`, or else the last. */
        get: {
            parameters: {
                query?: {
                    /** @description The branch ends here. Unset is the newest node. */
                    node?: components["schemas"]["NodeId"];
                    /** @description In place of `node`: the branch leads through here, to the newest node if it can. */
                    through?: components["schemas"]["NodeId"];
                    /** @description Words that a message must all have, in any case. */
                    q?: string;
                    /** @description How many to pass over. */
                    offset?: number;
                    /** @description 100 by default, and 1,000 at most. */
                    limit?: number;
                };
                header?: never;
                path: {
                    /** @description The Session's id. */
                    id: string;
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
                        "application/json": components["schemas"]["StoryWindow"];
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
    "/sessions/{id}/story": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives one branch as a chat client shows it: as rewritten, and less the messages that were taken back. */
        get: {
            parameters: {
                query?: {
                    /** @description The node at which the branch ends. Unset is the newest. */
                    node?: components["schemas"]["NodeId"];
                };
                header?: never;
                path: {
                    /** @description The Session's id. */
                    id: string;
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
                        "application/json": {
                            /** @description Always `list`. */
                            object: string;
                            data: {
                                node: components["schemas"]["NodeId"];
                                role: components["schemas"]["Role"];
                                /** @description The name that it was written under. */
                                speaker: string | null;
                                text: string;
                                hidden: boolean;
                            }[];
                        };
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
    "/sessions/{id}/nodes/{node}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives one node of a Session, with what it changed. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    /** @description The Session's id. */
                    id: string;
                    node: number;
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
                        "application/json": components["schemas"]["SessionNode"];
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
    "/sessions/{id}/state": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives the variables at the end of a branch. */
        get: {
            parameters: {
                query?: {
                    /** @description The node at which the branch ends. Unset is the newest. */
                    node?: components["schemas"]["NodeId"];
                };
                header?: never;
                path: {
                    /** @description The Session's id. */
                    id: string;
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
                        "application/json": components["schemas"]["SessionState"];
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
        /** Replaces the members and scopes that the body names, and gives what the card's schema made of them. */
        put: {
            parameters: {
                query?: {
                    /** @description The node at which the branch ends. Unset is the newest. */
                    node?: components["schemas"]["NodeId"];
                };
                header?: never;
                path: {
                    /** @description The Session's id. */
                    id: string;
                };
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["StateRequest"];
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["SessionState"];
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
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /** Sets or removes single values and leaves all others, and gives what the card's schema made of them. */
        patch: {
            parameters: {
                query?: {
                    /** @description The node at which the branch ends. Unset is the newest. */
                    node?: components["schemas"]["NodeId"];
                    /** @description The summary's `version` as the caller last saw it. If the Session has changed since, nothing is stored: 409. */
                    version?: number;
                };
                header?: never;
                path: {
                    /** @description The Session's id. */
                    id: string;
                };
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["StatePatch"];
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["SessionState"];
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
        trace?: never;
    };
    "/sessions/{id}/memory": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives a branch's pins and chapters. */
        get: {
            parameters: {
                query?: {
                    /** @description The node at which the branch ends. Unset is the newest. */
                    node?: components["schemas"]["NodeId"];
                };
                header?: never;
                path: {
                    /** @description The Session's id. */
                    id: string;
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
                        "application/json": components["schemas"]["SessionMemory"];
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
        /** Changes the pins, the summary and the chapters that the body names. */
        patch: {
            parameters: {
                query?: {
                    /** @description The node at which the branch ends. Unset is the newest. */
                    node?: components["schemas"]["NodeId"];
                    /** @description The summary's `version` as the caller last saw it. If the Session has changed since, nothing is stored: 409. */
                    version?: number;
                };
                header?: never;
                path: {
                    /** @description The Session's id. */
                    id: string;
                };
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["MemoryRequest"];
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["SessionMemory"];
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
        trace?: never;
    };
    "/sessions/{id}/turns": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists a Session's turns, oldest first. */
        get: {
            parameters: {
                query?: {
                    /** @description How many to pass over. */
                    offset?: number;
                    /** @description 100 by default, and 1,000 at most. */
                    limit?: number;
                };
                header?: never;
                path: {
                    /** @description The Session's id. */
                    id: string;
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
                        "application/json": {
                            /** @description Always `list`. */
                            object: string;
                            data: (components["schemas"]["TurnFigures"] & {
                                /** @description How its reply begins. */
                                preview: string;
                            })[];
                        };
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
    "/sessions/{id}/turns/{number}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Inspects a turn: one of the Session's calls to a model that gave any text. */
        get: {
            parameters: {
                query?: {
                    /** @description Builds the prompt that way, from the same state, clock and chance. */
                    layout?: "auto" | "cached" | "append" | "authored";
                };
                header?: never;
                path: {
                    /** @description The Session's id. */
                    id: string;
                    /** @description Counted from 1. */
                    number: number;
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
                        "application/json": components["schemas"]["InspectedTurn"];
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
    "/sessions/{id}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Streams one branch as SillyTavern's JSONL.
         * @description A failure on the way breaks the connection off, so that no client takes a part for the whole.
         */
        get: {
            parameters: {
                query?: {
                    /** @description The node at which the branch ends. Unset is the newest. */
                    node?: components["schemas"]["NodeId"];
                };
                header?: never;
                path: {
                    /** @description The Session's id. */
                    id: string;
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
                        "application/octet-stream": string;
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
    "/ledger": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives calls, tokens and cost by day, player, profile, upstream and model. A player gets only their own lines. */
        get: {
            parameters: {
                query?: {
                    /** @description The first day, as `YYYY-MM-DD` in UTC. By default there are 30 days. */
                    from?: string;
                    /** @description The last day. By default it is today. */
                    to?: string;
                    format?: "json" | "csv";
                    /** @description For the admin: the name of the player whose things these are. */
                    player?: string;
                };
                header?: never;
                path?: never;
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description With `format=csv`, a file of these lines. */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": {
                            /** @description Always `list`. */
                            object: string;
                            data: {
                                /** @description `YYYY-MM-DD`, in UTC. */
                                day: string;
                                /** @description Their present name. */
                                player: string;
                                /** @description Empty for a plain model. */
                                profile: string;
                                upstream: string;
                                model: string;
                                /** @description Whether the player paid the provider themselves. */
                                own_key: boolean;
                                /** Format: int64 */
                                calls: number;
                                /** Format: int64 */
                                prompt_tokens: number;
                                /** Format: int64 */
                                cached_tokens: number;
                                /** Format: int64 */
                                completion_tokens: number;
                                /** Format: double */
                                cost: number;
                            }[];
                        };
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
    "/currency": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives the currency of every price, cost and limit on cost. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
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
                        "application/json": components["schemas"]["CurrencyInUse"];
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
    "/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Streams the library, the profiles and every Session as one ZIP archive in SillyTavern's layout, without secrets.
         * @description A failure on the way breaks the connection off, so that no client takes a part for the whole.
         */
        get: {
            parameters: {
                query?: {
                    /** @description For the admin: the player whose things alone to give */
                    player?: string;
                };
                header?: never;
                path?: never;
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
                        "application/octet-stream": unknown;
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
    "/imports": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the last 8 imports of backups since the proxy started, newest first. An import goes on if its client leaves. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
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
                        "application/json": {
                            /** @description Always `list`. */
                            object: string;
                            data: {
                                /** Format: int64 */
                                id: number;
                                /** @description Empty for a data folder. */
                                filename: string;
                                state: components["schemas"]["ImportState"];
                                /** @description How many of its files have been read. */
                                done: number;
                                total: number;
                                totals: components["schemas"]["BackupTotals"] | null;
                                skipped: components["schemas"]["SkippedUpload"][];
                                notes: string[];
                                /** @description Why it failed. */
                                error: string | null;
                            }[];
                        };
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
        /** Imports SillyTavern's data folder from a form, in which each file is named by its relative path. */
        post: {
            parameters: {
                query?: {
                    /** @description What `GET /imports` calls it. */
                    filename?: string;
                    /** @description Whose folder to take, if it has several. */
                    user?: string;
                };
                header?: never;
                path?: never;
                cookie?: never;
            };
            requestBody?: {
                content: {
                    "multipart/form-data": unknown;
                };
            };
            responses: {
                /** @description Nothing was added */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ImportReport"];
                    };
                };
                /** @description Something was added */
                201: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ImportReport"];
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
    "/setup": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Says whether chat clients need a key, and which saved providers cannot be used. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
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
                        "application/json": components["schemas"]["SetupStatus"];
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
    "/providers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the providers that are known by name. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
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
                        "application/json": {
                            /** @description Always `list`. */
                            object: string;
                            data: {
                                /** @description What the model rules call it, and the name that the console gives its upstream. */
                                id: string;
                                /** @description What people call it. */
                                name: string;
                                /** @description Its address. Unless its hosting is shared, this is an example. */
                                base_url: string;
                                /** @description What it speaks at `base_url`. */
                                dialect: components["schemas"]["Dialect"];
                                hosting: components["schemas"]["Hosting"];
                                /** @description The hosts that it is known by, each with those below it. A program that runs anywhere has none. */
                                hosts?: string[];
                            }[];
                        };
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
    "/upstreams": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the upstreams: the default first, and `preview` last. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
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
                        "application/json": {
                            /** @description Always `list`. */
                            object: string;
                            data: (components["schemas"]["RunningUpstream"] | {
                                name: components["schemas"]["BuiltInUpstream"];
                            })[];
                        };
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
    "/upstreams/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Tests a provider, with no retry or fallback. Then saves it, and puts it to use.
         * @description A provider's failure gets 502, and its silence 504.
         */
        put: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    name: string;
                };
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["ProviderForm"];
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["RunningUpstream"];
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
        post?: never;
        /** Deletes a provider that was saved here. Gets 409 while it is another's fallback. */
        delete: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    name: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description No Content */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content?: never;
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
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/upstreams/{name}/default": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Makes a provider the default, also one of the config's. Choosing the first in order withdraws the choice. */
        post: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    name: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description No Content */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content?: never;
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
    "/upstreams/{name}/models": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Asks the provider that a form describes for its models, and saves nothing. */
        post: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    name: string;
                };
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["ProviderForm"];
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ProviderModels"];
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
    "/upstreams/{name}/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Calls a provider's model, or else the first that it lists. */
        post: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    name: string;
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
                        "application/json": components["schemas"]["ProviderModels"];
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
    "/players": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the players, oldest first. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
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
                        "application/json": {
                            /** @description Always `list`. */
                            object: string;
                            data: {
                                name: string;
                                /** @description Whether they have no key. */
                                revoked: boolean;
                                /** Format: int64 */
                                made_ms: number;
                                limits: components["schemas"]["PlayerLimits"];
                                usage: components["schemas"]["LimitUsage"];
                                /**
                                 * Format: int64
                                 * @description The most bytes that their library may hold.
                                 */
                                upload_quota: number;
                                /** @description The upstreams for which they have set a key of their own. */
                                own_keys: string[];
                                /** @description Those among them that take any key, so that all limits hold there. */
                                unproven_keys: string[];
                                /** @description What the host should mend in the limits. */
                                warnings: string[];
                            }[];
                        };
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
        /** Makes a player. The first one ends keyless use. 409 if the name is taken, in any case. */
        post: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["NewPlayer"];
                };
            };
            responses: {
                /** @description Created */
                201: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["PlayerWithKey"];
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
    "/players/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives a player with their limits and usage. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    name: string;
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
                        "application/json": components["schemas"]["PlayerDetail"];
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
        /** Replaces a player's limits. */
        put: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    name: string;
                };
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["LimitsRequest"];
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["PlayerDetail"];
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
        post?: never;
        /** Revokes a player's key, and ends their stage links. Nothing of theirs is deleted. */
        delete: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    name: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description No Content */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content?: never;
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
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/players/{name}/name": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Renames a player, who keeps their key, links, things, limits and ledger. 409 if the name is taken, in any case. */
        put: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    name: string;
                };
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["PlayerName"];
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["PlayerDetail"];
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
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/players/{name}/key": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Gives a player a new key, which also lets a revoked one back in. Their old key and stage links end. */
        post: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    name: string;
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
                        "application/json": components["schemas"]["PlayerWithKey"];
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
    "/keys": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the host keys, oldest first. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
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
                        "application/json": {
                            /** @description Always `list`. */
                            object: string;
                            data: {
                                name: string;
                                /** Format: int64 */
                                made_ms: number;
                            }[];
                        };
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
        /** Makes a host key. This is the only time that it is shown. 409 if the name is taken, in any case. */
        post: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["KeyRequest"];
                };
            };
            responses: {
                /** @description Created */
                201: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["NewKey"];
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
    "/keys/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Revokes a host key, and ends the stage links that it made. */
        delete: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    name: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description No Content */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content?: never;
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
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/access": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Returns what is allowed on top of the config, and the last few requests and refusals. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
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
                        "application/json": components["schemas"]["AccessView"];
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
        /** Changes what is allowed, with no restart. 422 if the ports cannot be opened. */
        put: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["AccessForm"];
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["AccessView"];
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
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/players/{name}/gifts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Gives a player a Session, an imported chat or a persona, or all that was played with no key. */
        post: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    name: string;
                };
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["GiftRequest"];
                };
            };
            responses: {
                /** @description OK */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["GiftReceipt"];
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
    "/players/{name}/removal": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Says what removing a player would delete. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    name: string;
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
                        "application/json": components["schemas"]["PlayerRemoval"];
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
        /**
         * Removes a player for good, with their key, links, Sessions, library, profiles and lines of the ledger.
         * @description A later player of the same name inherits nothing. Keyless use does not come back.
         */
        post: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    name: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description No Content */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content?: never;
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
    "/openapi.json": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Describes these routes, in OpenAPI 3.1. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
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
                        "application/json": Record<string, unknown>;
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
    "/me": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives the player whose key is sent, with their limits and usage. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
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
                        "application/json": components["schemas"]["PlayerDetail"];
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
    "/me/upstreams": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the upstreams that the player may call. `GET /player/api/upstreams` gives the same. */
        get: {
            parameters: {
                query?: never;
                header?: never;
                path?: never;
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
                        "application/json": {
                            /** @description Always `list`. */
                            object: string;
                            data: {
                                name: string;
                                host?: string | null;
                                /** @description The model that it plays unless another is named. */
                                model: string | null;
                            }[];
                        };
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
    "/me/keys/{upstream}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Tests the player's own key for an upstream with a tiny call, and saves it if that works. 502 or 504 if not.
         * @description The call is repeated with a made-up key. If the provider takes that too, the key is listed in `unproven_keys`.
         *     A player has 20 tests an hour, and then gets 429.
         */
        put: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    upstream: string;
                };
                cookie?: never;
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["OwnKey"];
                };
            };
            responses: {
                /** @description No Content */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content?: never;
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
        post?: never;
        /** Deletes the player's own key for an upstream. */
        delete: {
            parameters: {
                query?: never;
                header?: never;
                path: {
                    upstream: string;
                };
                cookie?: never;
            };
            requestBody?: never;
            responses: {
                /** @description No Content */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content?: never;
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
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** @description A change. Whatever it leaves out stays as it is. */
        AccessForm: {
            allowed_origins?: string[] | null;
            /** @description A whole address stands for its host. */
            allowed_hosts?: string[] | null;
            lan?: boolean | null;
        };
        /** @description What is allowed on top of the config, and how connecting has lately gone. */
        AccessView: {
            /** @description Pages that may call `/v1`, with a key. */
            allowed_origins: string[];
            /** @description Names that the proxy answers to, with a key. They open no admin route. */
            allowed_hosts: string[];
            /** @description Whether both ports are open to the local network, with a key. */
            lan: boolean;
            config: components["schemas"]["ConfiguredAccess"];
            /** @description How other machines of the local network reach the proxy, the likeliest way first. Empty if they cannot. */
            lan_addresses: components["schemas"]["LanAddress"][];
            recent: components["schemas"]["RecentAccess"];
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
        /** @description An author's note, and where and how often it is sent. */
        AuthorsNote: {
            /** @default  */
            text?: string;
            /** @default in_chat */
            position?: components["schemas"]["NotePosition"];
            /**
             * @description How many messages follow it, when it is in the chat.
             * @default 4
             */
            depth?: number;
            /** @default system */
            role?: components["schemas"]["Role"];
            /**
             * @description It is sent with each Nth user message, and with 0 never.
             * @default 1
             */
            interval?: number;
        };
        /** @description How many files had each outcome, and how many items there are of each kind. */
        BackupTotals: {
            added: number;
            revised: number;
            known: number;
            skipped: number;
            kinds: {
                [key: string]: number;
            };
        };
        BookSettings: boolean | "all";
        /**
         * @description The upstream that answers with the prompt that it was given.
         * @enum {string}
         */
        BuiltInUpstream: "preview";
        /**
         * @description Which kind of cache mark a provider is sent.
         * @enum {string}
         */
        CacheMarks: "auto" | "none" | "anthropic" | "openai";
        /**
         * @description How long Claude keeps what a mark covers.
         * @enum {string}
         */
        CacheTtl: "auto" | "5m" | "1h";
        /** @description What a card says of its character. */
        CardDetails: {
            /** @description The name that `{{char}}` prints. */
            spoken_name: string;
            creator: string;
            creator_notes: string;
            /** @description The creator's own number for it. */
            version: string;
            description: string;
            personality: string;
            scenario: string;
            /** @description The first message, unless it is empty, then the alternates. */
            greetings: string[];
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
        /**
         * @description These names are stable: programs may match on them.
         * @enum {string}
         */
        Category: "syntax" | "exception" | "timeout" | "memory" | "stack" | "output" | "killed" | "import" | "unavailable" | "rejected" | "halted";
        /** @description What one character adds to the note of each of its chats. */
        CharacterNote: {
            /** @default  */
            text?: string;
            /** @default replace */
            join?: components["schemas"]["NoteJoin"];
        };
        /** @description A chat client's request. */
        ClientRequest: {
            /** Format: int64 */
            at_ms: number;
            /** @description False for a look at the models. */
            is_chat: boolean;
            origin: string | null;
            host: string | null;
            outcome: components["schemas"]["RequestOutcome"];
            /** @description The Session that it played in. */
            session: string | null;
            /** @description What its client was told, if it failed. */
            problem: string | null;
        };
        /** @description What the config allows. It cannot be changed here. */
        ConfiguredAccess: {
            allowed_origins: string[];
            allowed_hosts: string[];
            /** @description Whether `listen` is open to other machines, whatever `lan` says. */
            listens_outside: boolean;
        };
        /**
         * @description How the model is asked to go on with a reply.
         * @enum {string}
         */
        ContinueMode: "instruction" | "prefill";
        CurrencyInUse: {
            /** @description An ISO 4217 code. */
            currency: string;
        };
        /** @description What deleting an item does besides. */
        DeletionEffects: {
            /** @description Those that were made for the card and never edited. */
            deleted_profiles: string[];
            /** @description Those that play on without the item. */
            changed_profiles: string[];
            /** @description Edited ones, which are kept but need another card. */
            broken_profiles: string[];
            changes_defaults: boolean;
            /**
             * Format: int32
             * @description How many imported chats belong to a card. They stay.
             */
            chats: number;
        };
        /**
         * @description Where text goes that its author placed inside the chat.
         * @enum {string}
         */
        DepthInjections: "keep" | "tail";
        /**
         * @description The protocol that a provider speaks.
         * @enum {string}
         */
        Dialect: "openai" | "anthropic" | "gemini";
        /** @description A document to try, and a turn to try it with. */
        DocumentTrial: {
            document: unknown;
            /** @description The item that the document is to replace. Without it, the document is added to the defaults. */
            item?: string | null;
            /** @description What the player says after the greeting. */
            line?: string;
            /** @description The game's state before that line, in place of the initial one. It passes through the card's schema. */
            state?: {
                [key: string]: unknown;
            } | null;
            /** @description What the model might answer, with its update. */
            reply?: string;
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
        /** @description What an import would say about a file. */
        FileCheck: components["schemas"]["ItemReport"] & {
            kind: components["schemas"]["ItemKind"];
            name: string;
        };
        /**
         * @description The format of an uploaded file.
         * @enum {string}
         */
        FileContainer: "json" | "yaml" | "png" | "webp" | "charx" | "byaf";
        /**
         * @description The kinds of mistake that are looked for.
         * @enum {string}
         */
        FindingCheck: "macro" | "variable" | "lore_title" | "pattern" | "idle_rule" | "unreachable_entry" | "template" | "script" | "initial_state" | "link";
        /** @description What a link leads to. */
        FollowedLink: {
            book: components["schemas"]["LibraryItem"] | null;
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
        /** @description A game state, laid out for a player. All its texts are untrusted. */
        GamePanel: {
            rows: components["schemas"]["PanelRow"][];
            /** @description What the last reply changed, each as in `Health 100 → 80`. */
            changes: string[];
        };
        GiftReceipt: {
            /** @description The id that it has for the player. */
            id: string;
        } | {
            /** @description How many were given. */
            sessions: number;
        };
        GiftRequest: {
            /** @description The id of a Session. */
            session: string;
        } | {
            /** @description The id of an imported chat or a persona. */
            item: string;
        } | {
            /** @description What was played with no key: those Sessions, and the personas. */
            keyless: Record<string, unknown>;
        };
        /** @description What a million tokens cost, as it is written. */
        GivenPrices: {
            /** Format: double */
            input: number;
            /**
             * Format: double
             * @description As `input`, if it is left out.
             */
            cached?: number | null;
            /**
             * Format: double
             * @description If it is left out: 1.25 times `input` under Claude's cache marks, twice for an hour, and otherwise `input`.
             */
            cache_write?: number | null;
            /** Format: double */
            output: number;
        };
        /** @description The decisions to store. What it leaves out stays as it is. */
        GrantDecisions: {
            compatibility_mode?: boolean | null;
            grants?: components["schemas"]["ItemGrant"][];
        };
        /** @description One card of a group. */
        GroupMember: {
            /** @description A library id. */
            card: string;
            muted?: boolean;
            /**
             * Format: double
             * @description The chance, from 0 to 1, that it speaks unasked. Unset, the card says.
             */
            talkativeness?: number | null;
        };
        /**
         * @description Whether a speaker's prompt has every member's card, or only its own.
         * @enum {string}
         */
        GroupMode: "join" | "swap";
        /** @description Who speaks in a group, and what each speaker is told. */
        GroupSettings: {
            /** @default natural */
            order?: components["schemas"]["SpeakingOrder"];
            /** @default join */
            mode?: components["schemas"]["GroupMode"];
            /** @default null */
            max_speakers?: number | null;
        };
        /**
         * @description Where a provider runs, which tells what its user must be asked for.
         * @enum {string}
         */
        Hosting: "shared" | "dedicated" | "local";
        /**
         * @description What became of a file.
         * @enum {string}
         */
        ImportOutcome: "added" | "revised" | "known";
        /** @description What became of each file of a backup. */
        ImportReport: {
            /**
             * @description Tells a report from an item.
             * @enum {string}
             */
            kind: "backup";
            items: components["schemas"]["UploadedItem"][];
            /** @description The profiles that its groups became. */
            profiles: string[];
            skipped: components["schemas"]["SkippedUpload"][];
            /** @description What the player should know besides each item's warnings. */
            notes: string[];
            totals: components["schemas"]["BackupTotals"];
        };
        /** @enum {string} */
        ImportState: "running" | "done" | "failed";
        /** @description A lore entry, and why it is in the prompt or out of it. */
        InspectedEntry: {
            piece: components["schemas"]["PieceId"];
            book: string;
            title: string;
            active: boolean;
            /** @description A stable name for the reason, such as `constant`, `key` or `no_key`. */
            verdict: string;
            reason: string;
        };
        /** @description One message of a prompt. */
        InspectedMessage: {
            role: components["schemas"]["Role"];
            content: string;
            parts: components["schemas"]["PromptPart"][];
            name?: string;
        };
        /** @description A piece that failed, which did not cost the turn. */
        InspectedProblem: {
            piece: components["schemas"]["PieceId"];
            category: components["schemas"]["Category"];
            detail: string;
        };
        /** @description A passage that recall quoted, and why. */
        InspectedRecall: {
            node: components["schemas"]["NodeId"];
            speaker: string | null;
            text: string;
            /** @description From 1 for the best match. */
            rank: number;
            /** @description A stable name for the reason: `words`, `meaning` or `neighbour`. */
            verdict: string;
            reason: string;
        };
        /** @description A call after a reply, for the tracker's changes, for choices or for a repair. */
        InspectedTracker: {
            /** @description `tracker` or `repair`. */
            purpose: string;
            upstream: string;
            model: string;
            /** @description How many of the story's messages it was given. */
            messages: number;
            usage: components["schemas"]["TurnUsage"];
            /** Format: double */
            cost: number | null;
            /** @description As the model wrote it, less its reasoning, and up to 8 KiB. */
            answer: string;
            /** @description Why it gave nothing to use. */
            failure: string | null;
        };
        /** @description A turn, with its prompt built again from its record. */
        InspectedTurn: components["schemas"]["TurnFigures"] & {
            /** @description Whether this prompt has the hash of the one sent. A turn from before an upgrade may say `false`. */
            exact: boolean;
            prompt: components["schemas"]["InspectedMessage"][];
            lore: components["schemas"]["InspectedEntry"][];
            recalled: components["schemas"]["InspectedRecall"][];
            problems: components["schemas"]["InspectedProblem"][];
            tracker: components["schemas"]["InspectedTracker"] | null;
        };
        /** @description The texts of an item. Which members it has depends on its kind, and a book, regex pack or script has none. */
        ItemDetails: components["schemas"]["CardDetails"] | {
            modules: components["schemas"]["ItemSwitch"][];
        } | components["schemas"]["PersonaDetails"] | {
            character: string;
            messages: number;
        } | components["schemas"]["NoDetails"];
        /** @description A likely mistake, and where it is. */
        ItemFinding: {
            check: components["schemas"]["FindingCheck"];
            /** @description Where it is, for people. */
            place: string;
            /** @description A JSON Pointer into the item's document. */
            pointer: string;
            /** @description Within that text, counted from 1. Null if the finding is about all of it. */
            line: number | null;
            message: string;
        };
        /** @description A request for one class of resource from one origin. */
        ItemGrant: {
            /** @description The script's id, or empty for the item's frontends. */
            script?: string;
            class: components["schemas"]["ResourceClass"];
            /** @description Such as `https://cdn.example`. */
            origin: string;
            approved: boolean;
        };
        /** @description What an item may load from other sites. */
        ItemGrants: {
            /** @description Whether every HTTPS site is allowed. */
            compatibility_mode: boolean;
            grants: components["schemas"]["ItemGrant"][];
        };
        /**
         * @description What a library item is.
         * @enum {string}
         */
        ItemKind: "card" | "book" | "preset" | "regex" | "script" | "persona" | "chat";
        /** @description The rules and scripts in an item. */
        ItemParts: {
            rules: components["schemas"]["RuleSwitch"][];
            scripts: components["schemas"]["ItemSwitch"][];
        };
        /** @description What may not play as its author meant. */
        ItemReport: {
            /** @description All of it as sentences, the findings too. */
            warnings: string[];
            /** @description The warnings that have a place. */
            findings: components["schemas"]["ItemFinding"][];
            /** @description The warnings that only name fields which the file leaves out. */
            defaults_used: string[];
            /** @description The rest of the warnings. */
            other_warnings: string[];
            /** @description What is kept in the file but has no effect. */
            inert: string[];
        };
        /** @description A script or a preset's module, and whether its author left it on. */
        ItemSwitch: {
            /** @description A module's id is its key in a profile's `modules`. */
            id: string;
            name: string;
            enabled: boolean;
        };
        KeyRequest: {
            name: string;
        };
        LanAddress: {
            /** @description What `/v1` follows. */
            proxy: string;
            /** @description What replaces the origin of a stage's link. Null if that is `stage.public_url`, or the stage cannot be reached. */
            stage: string | null;
        };
        /**
         * @description The language in which the proxy speaks to a story's player.
         * @enum {string}
         */
        LanguageChoice: "auto" | "en" | "zh";
        /**
         * @description Where content goes in the prompt.
         * @enum {string}
         */
        Layout: "auto" | "cached" | "append" | "authored";
        /** @description What is known of one revision of an item without reading its content. */
        LibraryItem: components["schemas"]["ItemReport"] & {
            /** @description A card also becomes a profile of this name. */
            id: string;
            kind: components["schemas"]["ItemKind"];
            name: string;
            /**
             * Format: int32
             * @description Counted from 1.
             */
            revision: number;
            /** @description The BLAKE3 hash of its file, in hex. */
            hash: string;
            creator: string;
            tags: string[];
            has_portrait: boolean;
            filename: string;
            container: components["schemas"]["FileContainer"];
            /** @description The size of its file. */
            bytes: number;
            /** Format: int64 */
            added_ms: number;
            /** Format: int64 */
            saved_ms: number;
            cause: components["schemas"]["RevisionCause"];
            /** @description How many lore entries a book has, or a card plays. */
            entries?: number;
            /** @description The book that its link leads to. A card plays that in place of the lore inside it. */
            linked_book?: components["schemas"]["LinkedBook"];
            /** @description How many rules a regex pack has. */
            rules?: number;
            /** @description How many messages a chat has. */
            messages?: number;
            /** @description True if it is the host's, and a player is reading it. */
            shared?: boolean;
            /** @description The profile that an imported chat belongs to. */
            profile?: string;
        };
        /** @description An item with what it holds. */
        LibraryItemInFull: components["schemas"]["LibraryItem"] & {
            details: components["schemas"]["ItemDetails"];
            parts: components["schemas"]["ItemParts"];
            /** @description The names of the profiles that use it. */
            profiles: string[];
        };
        /** @description Some of the items that match. */
        LibraryListing: {
            /** @description Always `list`. */
            object: string;
            data: components["schemas"]["LibraryItem"][];
            /**
             * Format: int32
             * @description How many match in all.
             */
            total: number;
            /** @description How many of each kind match, whichever `kind` was asked for. */
            kinds: {
                [key: string]: number;
            };
        };
        /** @description How much of each limit is used. */
        LimitUsage: {
            /** Format: int64 */
            daily_tokens: number;
            /** Format: double */
            monthly_cost: number;
            /** Format: int32 */
            concurrent: number;
            /** Format: int64 */
            upload_bytes: number;
        };
        /** @description The limits under `limits`, which is how `GET` gives them. They may also be sent alone. */
        LimitsRequest: {
            limits: components["schemas"]["PlayerLimits"];
        };
        /** @description The book that a link leads to. */
        LinkedBook: {
            id: string;
            name: string;
        };
        ListedProfile: components["schemas"]["NamedProfile"] & {
            items?: components["schemas"]["ProfileItems"];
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
        /** @description How lore is scanned for, where an entry does not say. */
        LoreSettings: {
            /**
             * @description How many of the latest messages are searched for keys.
             * @default 2
             */
            scan_depth: number;
            /** @default true */
            recursive: boolean;
            /** @default false */
            case_sensitive: boolean;
            /** @default true */
            match_whole_words: boolean;
            /** @default true */
            include_names: boolean;
            /**
             * @description A hard cap. Unset, it is 4,096 plus what the constant entries need.
             * @default null
             */
            budget_tokens: number | null;
            /**
             * @description In a cast, the books that this does not cover have had their settings cleared.
             * @default false
             */
            book_settings: components["schemas"]["BookSettings"];
        };
        /** @description An entry's timed effects, counted in messages; 0 is off. */
        LoreTiming: {
            /** @default 0 */
            sticky?: number;
            /** @default 0 */
            cooldown?: number;
            /** @default 0 */
            delay?: number;
        };
        /** @description A summary of some messages in a row. */
        MemoryChapter: {
            /** @description The first message that it covers, counted from 0. */
            start: number;
            /** @description The first message after it. */
            end: number;
            text: string;
        };
        /** @description What the calls in the background have used. */
        MemoryCost: {
            /** Format: int64 */
            calls: number;
            /** Format: int64 */
            tokens: number;
            /** Format: double */
            paid: number | null;
        };
        /** @description Why the last call of each kind failed, if it did. */
        MemoryFailures: {
            chronicle: string | null;
            embeddings: string | null;
        };
        /** @description What to change in a story's memory. What is left out stays. */
        MemoryRequest: {
            /** @description The whole new list. */
            pins?: string[] | null;
            /** @description An empty one removes it. */
            summary?: string | null;
            /** @description Each corrects the chapter that covers the same messages. An empty list clears them all. */
            chapters?: components["schemas"]["MemoryChapter"][] | null;
        };
        /** @description How what was cut from the context stays within reach. */
        MemorySettings: {
            /** @default auto */
            recall_tokens: components["schemas"]["RecallTokens"];
            /**
             * @description Whether chapters are written of what is cut.
             * @default true
             */
            chronicle: boolean;
            /**
             * @description The embedding model, as `UPSTREAM/MODEL`.
             * @default null
             */
            embeddings: string | null;
        };
        /** @description How a message came to be. */
        MessageOrigin: "client" | {
            greeting: number;
        } | "model" | "unfinished" | "edited" | "imported" | "retraction";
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
        /** @description A message's place among those that were written after the same one. */
        MessageVersion: {
            /** @description Counted from 1. */
            number: number;
            count: number;
            first: components["schemas"]["NodeId"];
            /** @description After the last comes the first. */
            next: components["schemas"]["NodeId"];
        };
        NamedProfile: components["schemas"]["ResolvedProfile"] & {
            /** @description The model name under which a chat client plays it. */
            name: string;
        };
        NewKey: {
            name: string;
            key: string;
        };
        NewPlayer: {
            name: string;
            limits?: components["schemas"]["PlayerLimits"] | null;
        };
        NewSession: {
            id: components["schemas"]["SessionId"];
            stage_url: string;
        };
        /** @description An empty object. */
        NoDetails: object;
        /** @description The changes that were made at once between turns. */
        NodeAmendment: {
            by: string;
            changes: components["schemas"]["VariableChange"][];
        };
        /**
         * Format: int32
         * @description A node's number within its Session, in order of creation, with gaps.
         */
        NodeId: number;
        /**
         * @description How a character's note meets the chat's.
         * @enum {string}
         */
        NoteJoin: "replace" | "before" | "after";
        /**
         * @description Where an author's note goes.
         * @enum {string}
         */
        NotePosition: "after_main" | "in_chat" | "before_main";
        OwnKey: {
            api_key: string;
            /** @description The model to test it on, if the upstream has none of its own. Unset, it is the first that the provider lists. */
            model?: string | null;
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
        /** @description The player's name and description. */
        Persona: {
            /** @default  */
            name?: string;
            /** @default  */
            description?: string;
            /**
             * @default {
             *       "at": "marker"
             *     }
             */
            position?: components["schemas"]["PersonaPosition"];
            /**
             * @description The name of a book that plays along with this persona.
             * @default
             */
            book?: string;
        };
        /** @description What a persona says of the player. It has no other member, which tells it from a card's. */
        PersonaDetails: {
            description: string;
        };
        /** @description Where a persona's description goes. `{{persona}}` gives it wherever that is. */
        PersonaPosition: {
            /** @enum {string} */
            at: "marker";
        } | {
            /** @enum {string} */
            at: "note_top";
        } | {
            /** @enum {string} */
            at: "note_bottom";
        } | {
            depth: number;
            role: components["schemas"]["Role"];
            /** @enum {string} */
            at: "depth";
        } | {
            /** @enum {string} */
            at: "unsent";
        };
        /** @description Names one card field, module, lore entry, rule or script of a cast, as `kind:which`. */
        PieceId: string;
        /** @description A player with their limits, and what counts against those. */
        PlayerDetail: {
            name: string;
            /** @description Whether they have no key. */
            revoked: boolean;
            /** Format: int64 */
            made_ms: number;
            limits: components["schemas"]["PlayerLimits"];
            usage: components["schemas"]["LimitUsage"];
            /**
             * Format: int64
             * @description The most bytes that their library may hold.
             */
            upload_quota: number;
            /** @description The upstreams for which they have set a key of their own. */
            own_keys: string[];
            /** @description Those among them that take any key, so that all limits hold there. */
            unproven_keys: string[];
            /** @description What the host should mend in the limits. */
            warnings: string[];
        };
        /** @description What a player may use. Unset is no limit. */
        PlayerLimits: {
            /**
             * @description The profiles and plain models that they may use.
             * @default null
             */
            profiles?: string[] | null;
            /**
             * @description The upstreams that they may call, also as a fallback, for chores and for embeddings.
             * @default null
             */
            upstreams?: string[] | null;
            /**
             * @description Each as `UPSTREAM/MODEL`. These come on top of the models that the host offers to all.
             * @default null
             */
            models?: string[] | null;
            /**
             * Format: int32
             * @description The longest reply, thinking included.
             * @default null
             */
            max_tokens?: number | null;
            /**
             * Format: int32
             * @description Calls under way at once, less background chores.
             * @default null
             */
            concurrent?: number | null;
            /**
             * Format: int64
             * @description Prompt and completion tokens in a UTC day.
             * @default null
             */
            daily_tokens?: number | null;
            /**
             * Format: double
             * @description Cost in a UTC month, by the upstreams' prices.
             * @default null
             */
            monthly_cost?: number | null;
            /**
             * Format: int32
             * @description The size of their library. Unset is 200.
             * @default null
             */
            upload_mib?: number | null;
        };
        PlayerName: {
            name: string;
        };
        /** @description How many of each thing would be deleted. */
        PlayerRemoval: {
            /** @description Those that they were given too. */
            sessions: number;
            /**
             * Format: int64
             * @description The items of their own library.
             */
            items: number;
            /** Format: int64 */
            profiles: number;
            /**
             * Format: int64
             * @description The calls in their lines of the ledger.
             */
            ledger_calls: number;
            /** @description Their own keys for providers. */
            own_keys: number;
        };
        PlayerWithKey: components["schemas"]["PlayerDetail"] & {
            /** @description This is the only time that it is shown. */
            key: string;
        };
        /** @description Any of the fields that `GET` gives. `persona` may also be a library id. */
        ProfileForm: {
            /** @description Who the player is in a profile. */
            persona?: string | components["schemas"]["Persona"];
            /** @default auto */
            layout?: components["schemas"]["Layout"];
            /**
             * @description The size that the story plays in. Unset, the upstream or the preset says.
             * @default null
             */
            context_tokens?: number | null;
            /**
             * @description Whether the client's tools are passed on.
             * @default false
             */
            tools?: boolean;
            /** @default keep */
            depth_injections?: components["schemas"]["DepthInjections"];
            /** @default instruction */
            continue_mode?: components["schemas"]["ContinueMode"];
            world_info?: {
                /**
                 * @description How many of the latest messages are searched for keys.
                 * @default 2
                 */
                scan_depth?: number;
                /** @default true */
                recursive?: boolean;
                /** @default false */
                case_sensitive?: boolean;
                /** @default true */
                match_whole_words?: boolean;
                /** @default true */
                include_names?: boolean;
                /**
                 * @description A hard cap. Unset, it is 4,096 plus what the constant entries need.
                 * @default null
                 */
                budget_tokens?: number | null;
                /**
                 * @description In a cast, the books that this does not cover have had their settings cleared.
                 * @default false
                 */
                book_settings?: components["schemas"]["BookSettings"];
            };
            memory?: {
                /** @default auto */
                recall_tokens?: components["schemas"]["RecallTokens"];
                /**
                 * @description Whether chapters are written of what is cut.
                 * @default true
                 */
                chronicle?: boolean;
                /**
                 * @description The embedding model, as `UPSTREAM/MODEL`.
                 * @default null
                 */
                embeddings?: string | null;
            };
            /**
             * @description `UPSTREAM/MODEL` for the chronicle, the tracker and repairs. Unset, they go where the turn went.
             * @default null
             */
            chores?: string | null;
            /** @default changes */
            status?: components["schemas"]["StatusDetail"];
            /** @default auto */
            render?: components["schemas"]["RenderLevel"];
            /**
             * @description The language of commands' answers and of notices. Text for the model stays English.
             * @default auto
             */
            language?: components["schemas"]["LanguageChoice"];
            /**
             * @description Whether greetings and the answers to commands end with a hidden mark.
             * @default true
             */
            marks?: boolean;
            /**
             * @description What one more model call keeps track of after each reply.
             * @default off
             */
            tracker?: components["schemas"]["Tracker"];
            /**
             * Format: int32
             * @description How many lines that call suggests to the player, up to 9.
             * @default 0
             */
            choices?: number;
            /**
             * @description Whether a game reply with no usable update gets one more model call.
             * @default false
             */
            repair_updates?: boolean;
            /**
             * @description Switches for the preset's modules, by identifier. A cast's preset has them applied already.
             * @default {}
             */
            modules?: {
                [key: string]: boolean;
            };
            /** @default [] */
            members?: components["schemas"]["GroupMember"][];
            /**
             * @default {
             *       "order": "natural",
             *       "mode": "join",
             *       "max_speakers": null
             *     }
             */
            group?: components["schemas"]["GroupSettings"];
            /** @default null */
            note?: components["schemas"]["AuthorsNote"] | null;
            /** @default null */
            character_note?: components["schemas"]["CharacterNote"] | null;
            /**
             * @description What the global scope holds when a Session begins.
             * @default {}
             */
            global_variables?: {
                [key: string]: unknown;
            };
            /**
             * @description Whether the book inside the card plays. A cast has this applied already.
             * @default true
             */
            card_book?: boolean;
            /**
             * @description Whether the card's own regex rules play. A cast has this applied already.
             * @default true
             */
            card_rules?: boolean;
            /**
             * @description Whether the card's own scripts run. A cast has this applied already.
             * @default true
             */
            card_scripts?: boolean;
            /** @description A library id. A group has `members` instead. */
            card?: string | null;
            /** @description Library ids, in order. */
            books?: string[];
            /** @description A library id. */
            preset?: string | null;
            /** @description Library ids of regex packs, in order. At most 16. */
            regex?: string[];
            /** @description Library ids, in order. */
            scripts?: string[];
            /** @description The library item that `persona` was read from, if it came from one. */
            persona_id?: string | null;
            /** @description Used when the model name has no `@`. Unset, it is the default one. */
            upstream?: string | null;
            /** @description Used when the model name has no `@`. Unset, it is the upstream's own. */
            model?: string | null;
            /** @description The fields that are not inherited, such as `card` and `world_info.scan_depth`. */
            own?: string[];
            /** @description Library ids that it would inherit, or that its card links to, and that it leaves out. */
            without?: string[];
        };
        ProfileItem: {
            id: string;
            name: string;
            has_portrait: boolean;
        };
        /** @description What a list shows of the items that a profile plays. One that has left the library is left out. */
        ProfileItems: {
            /** @description Its card, or its members. */
            cards: components["schemas"]["ProfileItem"][];
            preset: components["schemas"]["ProfileItem"] | null;
        };
        ProfileList: {
            /** @description Always `list`. */
            object: string;
            data: (components["schemas"]["NamedProfile"] & {
                items?: components["schemas"]["ProfileItems"];
            })[];
        } & {
            /** @description How many match, on all pages. */
            total: number;
        };
        /** @description A stretch of a message's text. */
        PromptPart: {
            /** @description Where it came from. Pieces named `proxy:…` and `state:…` are the proxy's own words. */
            piece: components["schemas"]["PieceId"];
            zone: components["schemas"]["Zone"];
            /** @description What joins it to the part before. */
            lead: string;
            text: string;
        };
        /** @description A provider's settings and secrets. One that is left out keeps its saved value, and null gives it its default. */
        ProviderForm: components["schemas"]["ProviderSettings"] & {
            /** @description Left out or null, it keeps the saved key, unless `base_url` has moved to another origin. */
            api_key?: string | null;
            /** @description Changes only the headers that it names, and null removes one. After a move to another origin, it must name all. */
            headers?: {
                [key: string]: string | null;
            };
        };
        /** @description The models that a provider lists. */
        ProviderModels: {
            models: string[];
        };
        /** @description The keys of `[[upstreams]]` in the config, less the name and the secrets. */
        ProviderSettings: {
            /** @description A new provider needs it. */
            base_url?: string | null;
            /** @description A provider needs it to be saved. */
            model?: string | null;
            dialect?: components["schemas"]["Dialect"] | null;
            context_tokens?: number | null;
            shape?: components["schemas"]["Shape"] | null;
            cache_marks?: components["schemas"]["CacheMarks"] | null;
            cache_ttl?: components["schemas"]["CacheTtl"] | null;
            /** @description Members to take out of every request. A dot leads into an object. */
            drop_fields?: string[] | null;
            /** @description Members to lay over every request. */
            extra_body?: Record<string, unknown> | null;
            /** Format: int32 */
            retries?: number | null;
            /** @description The name of the provider to ask when this one fails. */
            fallback?: string | null;
            prices?: components["schemas"]["GivenPrices"] | null;
            /** Format: int64 */
            timeout_seconds?: number | null;
        };
        RecallTokens: number | "auto";
        /** @description What has come to this process since it started, each newest first. */
        RecentAccess: {
            /** @description Those that are allowed by now are left out. */
            refused_origins: string[];
            refused_hosts: string[];
            requests: components["schemas"]["ClientRequest"][];
        };
        /**
         * @description The richest form that the client gets.
         * @enum {string}
         */
        RenderLevel: "text" | "auto" | "html" | "embed";
        /** @enum {string} */
        RequestOutcome: "waiting" | "answered" | "needs_key" | "failed" | "abandoned";
        /** @description The values that a profile or the defaults come to, with all that they inherit. */
        ResolvedProfile: ({
            /**
             * @default {
             *       "name": "",
             *       "description": ""
             *     }
             */
            persona: components["schemas"]["Persona"];
            /** @default auto */
            layout: components["schemas"]["Layout"];
            /**
             * @description The size that the story plays in. Unset, the upstream or the preset says.
             * @default null
             */
            context_tokens: number | null;
            /**
             * @description Whether the client's tools are passed on.
             * @default false
             */
            tools: boolean;
            /** @default keep */
            depth_injections: components["schemas"]["DepthInjections"];
            /** @default instruction */
            continue_mode: components["schemas"]["ContinueMode"];
            /**
             * @default {
             *       "scan_depth": 2,
             *       "recursive": true,
             *       "case_sensitive": false,
             *       "match_whole_words": true,
             *       "include_names": true,
             *       "budget_tokens": null,
             *       "book_settings": false
             *     }
             */
            world_info: components["schemas"]["LoreSettings"];
            /**
             * @default {
             *       "recall_tokens": "auto",
             *       "chronicle": true,
             *       "embeddings": null
             *     }
             */
            memory: components["schemas"]["MemorySettings"];
            /**
             * @description `UPSTREAM/MODEL` for the chronicle, the tracker and repairs. Unset, they go where the turn went.
             * @default null
             */
            chores: string | null;
            /** @default changes */
            status: components["schemas"]["StatusDetail"];
            /** @default auto */
            render: components["schemas"]["RenderLevel"];
            /**
             * @description The language of commands' answers and of notices. Text for the model stays English.
             * @default auto
             */
            language: components["schemas"]["LanguageChoice"];
            /**
             * @description Whether greetings and the answers to commands end with a hidden mark.
             * @default true
             */
            marks: boolean;
            /**
             * @description What one more model call keeps track of after each reply.
             * @default off
             */
            tracker: components["schemas"]["Tracker"];
            /**
             * Format: int32
             * @description How many lines that call suggests to the player, up to 9.
             * @default 0
             */
            choices: number;
            /**
             * @description Whether a game reply with no usable update gets one more model call.
             * @default false
             */
            repair_updates: boolean;
            /**
             * @description Switches for the preset's modules, by identifier. A cast's preset has them applied already.
             * @default {}
             */
            modules: {
                [key: string]: boolean;
            };
            /** @default [] */
            members: components["schemas"]["GroupMember"][];
            /**
             * @default {
             *       "order": "natural",
             *       "mode": "join",
             *       "max_speakers": null
             *     }
             */
            group: components["schemas"]["GroupSettings"];
            /** @default null */
            note: components["schemas"]["AuthorsNote"] | null;
            /** @default null */
            character_note: components["schemas"]["CharacterNote"] | null;
            /**
             * @description What the global scope holds when a Session begins.
             * @default {}
             */
            global_variables: {
                [key: string]: unknown;
            };
            /**
             * @description Whether the book inside the card plays. A cast has this applied already.
             * @default true
             */
            card_book: boolean;
            /**
             * @description Whether the card's own regex rules play. A cast has this applied already.
             * @default true
             */
            card_rules: boolean;
            /**
             * @description Whether the card's own scripts run. A cast has this applied already.
             * @default true
             */
            card_scripts: boolean;
        } & {
            /** @description A library id. A group has `members` instead. */
            card: string | null;
            /** @description Library ids, in order. */
            books: string[];
            /** @description A library id. */
            preset: string | null;
            /** @description Library ids of regex packs, in order. At most 16. */
            regex: string[];
            /** @description Library ids, in order. */
            scripts: string[];
            /** @description The library item that `persona` was read from, if it came from one. */
            persona_id: string | null;
            /** @description Used when the model name has no `@`. Unset, it is the default one. */
            upstream: string | null;
            /** @description Used when the model name has no `@`. Unset, it is the upstream's own. */
            model: string | null;
        }) & {
            /** @description There, and true, if a player is looking at a profile of the host's. */
            shared?: boolean;
            /** @description The fields that are not inherited, such as `card` and `world_info.scan_depth`. */
            own: string[];
            /** @description Library ids that it would inherit, or that its card links to, and that it leaves out. */
            without: string[];
        };
        /**
         * @description The kinds of file that are granted apart, as in a Content-Security-Policy.
         * @enum {string}
         */
        ResourceClass: "script" | "style" | "font" | "image" | "media" | "frame" | "connect";
        /**
         * @description What made a revision.
         * @enum {string}
         */
        RevisionCause: "upload" | "backup" | "edit" | "portrait" | "restore" | "merge";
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
        /** @description A regex rule, and whether its author left it on. */
        RuleSwitch: {
            name: string;
            enabled: boolean;
        };
        /** @description A regex rule, and a text to try it on. */
        RuleTrial: {
            /** @description As it stands in a regex pack's document. */
            rule: unknown;
            text: string;
        };
        /** @description What a rule makes of a text, or why it cannot run. */
        RuleTrialResult: {
            output: string;
            matches: number;
        } | {
            problem: string;
        };
        /** @description A provider that is in use. */
        RunningUpstream: components["schemas"]["UpstreamSource"] & {
            name: string;
            host: string;
            has_prices: boolean;
            has_key: boolean;
            is_default: boolean;
            /** @description What the admin should mend, though it plays, such as a fallback that has left the config. */
            warning?: string | null;
        };
        /** @description The settings that a provider was saved with, without its secrets. */
        SavedProviderSettings: components["schemas"]["ProviderSettings"] & {
            header_names: string[];
        };
        /** @description The variables of every [`Scope`]. */
        ScopedVariables: {
            global: Record<string, unknown>;
            preset: Record<string, unknown>;
            character: Record<string, unknown>;
            chat: Record<string, unknown>;
            message: Record<string, unknown>;
            script: Record<string, unknown>;
        };
        /** @description A word of a search, with the text around it. */
        SearchHit: {
            /** @description The newest of the messages that have the most words of the search. */
            node: components["schemas"]["NodeId"];
            before: string;
            match: string;
            after: string;
        };
        /** @description A Session's random id. */
        SessionId: string;
        /** @description What a branch remembers. */
        SessionMemory: {
            /** @description How many messages the model no longer reads. */
            cut: number;
            /** @description Whether recall is on. */
            recall: boolean;
            /** @description Whether chapters are written. */
            chronicle: boolean;
            pins: string[];
            /** @description The one that an imported chat brought. */
            summary: string | null;
            chapters: components["schemas"]["MemoryChapter"][];
            /** @description Written, and in no prompt yet. */
            waiting: components["schemas"]["MemoryChapter"][];
            /** @description The player's texts for chapters whose messages have changed since. They are in no prompt. */
            outdated_corrections: components["schemas"]["MemoryChapter"][];
            /** @description How many passages and lore entries are known to lack an embedding. */
            unembedded: number;
            failures: components["schemas"]["MemoryFailures"];
            cost: components["schemas"]["MemoryCost"];
        };
        /** @description A node as it is stored. */
        SessionNode: {
            id: components["schemas"]["NodeId"];
            parent: components["schemas"]["NodeId"] | null;
            role: components["schemas"]["Role"];
            origin: components["schemas"]["MessageOrigin"];
            speaker: string | null;
            text: string;
            hidden: boolean;
            unseen: boolean;
            /** Format: int64 */
            made_ms: number;
            changes: components["schemas"]["VariableChange"][];
            amendments: components["schemas"]["NodeAmendment"][];
            problems: components["schemas"]["InspectedProblem"][];
            /** @description The number of the turn that wrote it. */
            turn: number | null;
        };
        SessionRequest: {
            profile: string;
            /** @description Counted from 0, which is the default. */
            greeting?: number;
        };
        /** @description The variables of the message, with those of the other scopes in one more member. */
        SessionState: {
            /** @description The game's state. */
            stat_data: {
                [key: string]: unknown;
            } | null;
            scopes: components["schemas"]["StateScopes"];
        } & {
            [key: string]: unknown;
        };
        /** @description A Session without its nodes and turns. */
        SessionSummary: {
            id: components["schemas"]["SessionId"];
            profile: string;
            player: string | null;
            title: string | null;
            character: string;
            /** @description The names of the cards that it plays, as in the list. */
            characters: string[];
            user: string;
            /** Format: int64 */
            made_ms: number;
            stage_url: string;
            /** @description The node where the player is. */
            newest: components["schemas"]["NodeId"];
            /**
             * Format: int64
             * @description Grows with every change to its messages, state or settings.
             */
            version: number;
            totals: components["schemas"]["SessionTotals"];
            /** @description On every branch. */
            message_count: number;
            /** @description Previews count here, and not in the totals. */
            turn_count: number;
            /** @description Whether some messages are not on the way to the newest. */
            has_forks: boolean;
        };
        SessionTitle: {
            id: components["schemas"]["SessionId"];
            title: string | null;
        };
        /** @description What all of a Session's calls have used and cost. What no provider has reported is null. */
        SessionTotals: {
            /** Format: int64 */
            turns: number;
            /** Format: int64 */
            prompt_tokens: number | null;
            /** Format: int64 */
            cached_tokens: number | null;
            /** Format: int64 */
            fresh_tokens: number | null;
            /** Format: int64 */
            completion_tokens: number | null;
            /**
             * Format: int64
             * @description An estimate of the tokens that no provider reported, which `cost` includes.
             */
            unreported_tokens: number;
            /** Format: double */
            cost: number | null;
            /** Format: double */
            saved: number | null;
        };
        /** @description All of a Session. */
        SessionTree: components["schemas"]["SessionSummary"] & {
            nodes: components["schemas"]["SessionNode"][];
            turns: components["schemas"]["TurnFigures"][];
        };
        /** @description What the console needs to know to get a chat client going. */
        SetupStatus: {
            /** @description Whether a chat client must send a key that is known here. */
            needs_client_key: boolean;
            unusable_providers: components["schemas"]["UnusableProvider"][];
        };
        /**
         * @description How a prompt's messages are arranged for a provider.
         * @enum {string}
         */
        Shape: "strict" | "verbatim";
        /** @description A message as a chat client shows it. */
        ShownMessage: {
            node: components["schemas"]["NodeId"];
            role: components["schemas"]["Role"];
            /** @description The name that it was written under. */
            speaker: string | null;
            text: string;
            hidden: boolean;
        };
        /** @description A file that was not imported. */
        SkippedUpload: {
            path: string;
            reason: string;
        };
        /**
         * @description How the speakers of a round are chosen.
         * @enum {string}
         */
        SpeakingOrder: "natural" | "list" | "pooled" | "manual";
        /** @description A new value for one variable, or for one part of it. */
        StateChange: {
            /** @description From the name of its scope on, as in `["message", "stat_data", "health"]`. */
            path: string[];
            /** @description Left out, the variable is removed. */
            value?: unknown;
        };
        StatePatch: {
            /** @description They are made in order, all or none. */
            changes: components["schemas"]["StateChange"][];
        };
        /** @description Variables of the message, such as `stat_data`, and whole scopes. Null removes a variable. */
        StateRequest: {
            scopes?: {
                [key: string]: {
                    [key: string]: unknown;
                };
            };
        } & {
            [key: string]: unknown;
        };
        /** @description The variables that do not belong to a message. */
        StateScopes: {
            global: {
                [key: string]: unknown;
            };
            preset: {
                [key: string]: unknown;
            };
            character: {
                [key: string]: unknown;
            };
            chat: {
                [key: string]: unknown;
            };
            /** @description One object for each script. */
            script: {
                [key: string]: unknown;
            };
        };
        /**
         * @description What a reply shows of the state.
         * @enum {string}
         */
        StatusDetail: "off" | "changes" | "full";
        /** @description The names that the card API needs. */
        StorySetting: {
            character: string;
            user: string;
            primaryBook: string | null;
        };
        /** @description Some consecutive messages of those that were asked for. */
        StoryWindow: {
            /** @description Always `list`. */
            object: string;
            data: (components["schemas"]["ShownMessage"] & {
                origin: components["schemas"]["MessageOrigin"];
                /** @description Whether it was played on the stage. */
                unseen: boolean;
                has_problems: boolean;
                /** Format: double */
                cost: number | null;
                version: components["schemas"]["MessageVersion"] | null;
            })[];
        } & {
            /** @description The last node of the branch. */
            end: components["schemas"]["NodeId"];
            /** @description Whether that is the newest node. */
            is_current: boolean;
            /** @description How many messages come before the first of these. */
            offset: number;
            /** @description How many there are in all that match. */
            total: number;
        };
        TitleRequest: {
            /** @description Null or a blank one takes the title away. */
            title?: string | null;
        };
        Tracker: ("off" | "scene" | "adventure" | "card") | {
            [key: string]: unknown;
        };
        /** @description A card's panels, and the page that shows them once it is posted the `message`. */
        TrialPanel: {
            url: string;
            message: components["schemas"]["EmbeddedMessage"];
        };
        /** @description What a document leads to. */
        TrialResult: {
            findings: components["schemas"]["ItemFinding"][];
            prompt: components["schemas"]["InspectedMessage"][];
            lore: components["schemas"]["InspectedEntry"][];
            problems: components["schemas"]["InspectedProblem"][];
            /** @description The game's state before the line. Null if the card has none. */
            state_before: {
                [key: string]: unknown;
            } | null;
            /** @description The game's state after the reply or, without one, after the line. */
            state: {
                [key: string]: unknown;
            } | null;
            /** @description Why each part of the reply's update that was not applied was not. */
            refusals: string[];
            panel: components["schemas"]["TrialPanel"] | null;
        };
        /** @description What a turn's record says by itself. */
        TurnFigures: {
            number: number;
            /** @description Its reply. */
            node: components["schemas"]["NodeId"];
            upstream: string;
            model: string;
            usage: components["schemas"]["TurnUsage"];
            /**
             * Format: int64
             * @description Those of the prompt that were not cached.
             */
            fresh_tokens: number | null;
            /**
             * Format: double
             * @description By the upstream's `prices`.
             */
            cost: number | null;
            /**
             * Format: double
             * @description What the cache saved.
             */
            saved: number | null;
            /** @description The fields that were changed for the provider, and why. */
            adjustments: string[];
            prompt_bytes: number;
            /**
             * Format: double
             * @description The share of the request that repeats the one before.
             */
            repeated_share: number;
            broken_by: components["schemas"]["PieceId"] | null;
        };
        /** @description A call's tokens, as far as its provider reported them. */
        TurnUsage: {
            /** Format: int64 */
            prompt_tokens: number | null;
            /** Format: int64 */
            cached_tokens: number | null;
            /** Format: int64 */
            cache_write_tokens: number | null;
            /** Format: int64 */
            completion_tokens: number | null;
        };
        /** @description A saved provider that cannot be used. */
        UnusableProvider: components["schemas"]["SavedProviderSettings"] & {
            name: string;
            problem: string;
        };
        /** @description What became of an upload. */
        UploadResult: components["schemas"]["UploadedItem"] | components["schemas"]["ImportReport"];
        /** @description An item, and what became of the file that it came from. */
        UploadedItem: components["schemas"]["LibraryItem"] & {
            outcome: components["schemas"]["ImportOutcome"];
            /** @description What this import did besides, or left undone. */
            notes: string[];
            /** @description The further things that the file held. */
            also?: components["schemas"]["UploadedItem"][];
        };
        /** @description Where a provider was set up. */
        UpstreamSource: {
            model: string | null;
            /** @enum {string} */
            source: "config";
        } | (components["schemas"]["SavedProviderSettings"] & {
            /** @enum {string} */
            source: "console";
        });
        /** @description A change to one variable. */
        VariableChange: {
            /** @description From the name of its scope on. */
            path: string[];
            /** @description Unset if it was removed. */
            value?: unknown;
            /** @description Whether it was put into a list, before the item that had this place. */
            inserted?: boolean;
        };
        /** @description A message, with where it came from. */
        WindowMessage: components["schemas"]["ShownMessage"] & {
            origin: components["schemas"]["MessageOrigin"];
            /** @description Whether it was played on the stage. */
            unseen: boolean;
            has_problems: boolean;
            /** Format: double */
            cost: number | null;
            version: components["schemas"]["MessageVersion"] | null;
        };
        /**
         * @description The three stretches of a prompt: what stays, what grows, and what changes with each turn.
         * @enum {string}
         */
        Zone: "prefix" | "history" | "tail";
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export type operations = Record<string, never>;
