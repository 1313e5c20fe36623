// How far the proxy has been set up.

import { useQuery } from "@tanstack/preact-query";
import { api, bodyOf } from "../shell/index.ts";

export const useSetupStatus = () => useQuery({ queryKey: ["setup"], queryFn: () => bodyOf(api.GET("/setup")) });
